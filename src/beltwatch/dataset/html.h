#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "beltwatch/core/box.h"

// Pieces of a self-contained report page. Each function returns HTML. It escapes its arguments,
// except those whose name ends in "html".
namespace beltwatch {

std::string EscapeHtml(std::string_view text);

// A whole page with its style sheet. It has no script and loads nothing.
std::string HtmlPage(std::string_view title, std::string_view body_html);

std::string HtmlHeading(std::string_view text);
std::string HtmlParagraph(std::string_view text);

// The first row is the headings. Columns of numbers are set to the right.
std::string HtmlTable(const std::vector<std::vector<std::string>>& rows);

// Lays pictures or plots side by side, in as many rows as they need.
std::string HtmlGrid(const std::vector<std::string>& items_html);

// A CSS colour for a class or a series. The first eight are told apart with any colour vision.
std::string_view SeriesColour(size_t index);

struct HtmlBox {
  Box box;  // In pixels of the picture as it is passed.
  std::string caption;
  size_t colour = 0;  // For SeriesColour.
  bool dashed = false;
};

// Embeds a CV_8UC3 RGB picture as a JPEG of at most 640 pixels a side, under its boxes.
std::string HtmlPicture(const cv::Mat& rgb, const std::vector<HtmlBox>& boxes,
                        std::string_view caption);

}  // namespace beltwatch
