#include "beltwatch/dataset/voc_xml.h"

#include <pugixml.hpp>
#include <sstream>

#include "beltwatch/core/error.h"
#include "beltwatch/core/files.h"
#include "beltwatch/core/text.h"

namespace beltwatch {
namespace {

// An element's name without its namespace prefix, in lower case.
std::string Tag(pugi::xml_node node) {
  const std::string name = node.name();
  return Lowercase(name.substr(name.find(':') + 1));
}

pugi::xml_node Child(pugi::xml_node parent, std::string_view tag) {
  return parent.find_child([&](pugi::xml_node child) { return Tag(child) == tag; });
}

// All of a child's text, which a comment or CDATA may have cut into pieces.
std::string Text(pugi::xml_node parent, std::string_view tag) {
  std::string text;
  for (const pugi::xml_node piece : Child(parent, tag)) text += piece.value();
  return std::string(Trimmed(text));
}

double Number(pugi::xml_node parent, std::string_view tag) {
  const std::string text = Text(parent, tag);
  if (text.empty()) throw Error("<{}> has no <{}>", Tag(parent), tag);
  const std::optional<double> value = ParseNumber(text);
  if (!value) throw Error("<{}> is {:?}, not a number such as 12.5", tag, text.substr(0, 24));
  return *value;
}

Extent RotatedExtent(pugi::xml_node box) {
  const double cosine = std::abs(std::cos(Number(box, "angle")));
  const double sine = std::abs(std::sin(Number(box, "angle")));
  const double width = Number(box, "w");
  const double height = Number(box, "h");
  return Extent::Around(Number(box, "cx"), Number(box, "cy"), width * cosine + height * sine,
                        width * sine + height * cosine);
}

// Of <x1>, <y1>, <x2> and so on.
Extent PolygonExtent(pugi::xml_node polygon) {
  Extent extent;
  int points = 0;
  for (const pugi::xml_node x : polygon) {
    if (!Tag(x).starts_with('x')) continue;
    const std::optional<double> left = ParseNumber(x.text().get());
    const std::optional<double> top = ParseNumber(x.next_sibling().text().get());
    if (!left || !top || Tag(x.next_sibling()) != "y" + Tag(x).substr(1)) {
      throw Error("<{}> is not pairs of <x> and <y> numbers", Tag(polygon));
    }
    extent.Include(*left, *top);
    ++points;
  }
  if (points == 0) throw Error("<object> has no <bndbox> with coordinates");
  return extent;
}

Extent ObjectExtent(pugi::xml_node object, size_t& not_upright) {
  const pugi::xml_node box = Child(object, "bndbox");
  if (box && !Child(box, "x1")) {
    return {Number(box, "xmin"), Number(box, "ymin"), Number(box, "xmax"), Number(box, "ymax")};
  }
  ++not_upright;
  if (const pugi::xml_node rotated = Child(object, "robndbox")) return RotatedExtent(rotated);
  return PolygonExtent(box ? box : Child(object, "polygon"));
}

void ReadObjects(pugi::xml_node root, const LineIndex& lines, Annotation& annotation) {
  size_t not_upright = 0;
  for (const pugi::xml_node object : root) {
    const int line = lines.LineAt(object.offset_debug());
    try {
      if (Tag(object) == "object") {
        const std::string difficult = Lowercase(Text(object, "difficult"));
        annotation.Add({Text(object, "name"), line, ObjectExtent(object, not_upright),
                        ParseNumber(difficult) == 1.0 || difficult == "true"});
      } else if (object.find_node([](pugi::xml_node node) { return Tag(node) == "bndbox"; })) {
        throw Error("<{}> holds a box, which Pascal VOC keeps in an <object>", Tag(object));
      }
    } catch (const Error& error) {
      annotation.Refuse(line, error.what());
    }
  }
  annotation.NoteBoundingBoxes(not_upright);
}

}  // namespace

Annotation ParseVoc(const std::filesystem::path& file, std::string_view text) {
  Annotation annotation{.file = file};
  const LineIndex lines(text);
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
  const pugi::xml_node root = document.document_element();
  if (Tag(root).starts_with("annotation")) annotation.source = LabelSource::kVoc;
  if (!result) {
    annotation.Refuse(lines.LineAt(result.offset),
                      "not valid XML: " + Lowercase(result.description()));
  } else if (Tag(root) == "annotations") {
    annotation.Refuse(0, "is CVAT XML, not Pascal VOC; export it as Pascal VOC, YOLO or COCO");
  } else if (Tag(root) != "annotation") {
    annotation.Refuse(0, fmt::format("is <{}>, not a Pascal VOC <annotation>", Tag(root)));
  } else if (const pugi::xml_node second = root.next_sibling()) {
    annotation.Refuse(lines.LineAt(second.offset_debug()), "goes on after </annotation>");
  } else {
    annotation.picture_name = Text(root, "filename");
    const pugi::xml_node size = Child(root, "size");
    annotation.stated_size = {ParseNumber(Text(size, "width")).value_or(0),
                              ParseNumber(Text(size, "height")).value_or(0)};
    ReadObjects(root, lines, annotation);
  }
  return annotation;
}

std::string VocText(const Sample& sample, const std::vector<std::string>& classes) {
  const auto add = [](pugi::xml_node parent, const char* tag, const auto& value) {
    parent.append_child(tag).text().set(fmt::format("{}", value).c_str());
  };
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("annotation");
  add(root, "folder", "JPEGImages");
  add(root, "filename", sample.picture.filename().string());
  const pugi::xml_node size = root.append_child("size");
  add(size, "width", sample.size.width);
  add(size, "height", sample.size.height);
  add(size, "depth", 3);
  add(root, "segmented", 0);
  for (const Label& label : sample.labels) {
    pugi::xml_node object = root.append_child("object");
    add(object, "name", classes.at(label.class_id));
    add(object, "pose", "Unspecified");
    add(object, "truncated", 0);
    add(object, "difficult", label.crowd ? 1 : 0);
    const pugi::xml_node box = object.append_child("bndbox");
    add(box, "xmin", label.box.x1);
    add(box, "ymin", label.box.y1);
    add(box, "xmax", label.box.x2);
    add(box, "ymax", label.box.y2);
  }
  std::ostringstream text;
  document.save(text, "  ", pugi::format_default | pugi::format_no_declaration);
  return text.str();
}

}  // namespace beltwatch
