#include "beltwatch/core/files.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/support.h"

namespace beltwatch {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(NaturalLess, OrdersAsPeopleDo) {
  const std::vector<std::string> names = {
      "1", "a", "frame2", "Frame10", "frame010x", "frame99999999999999999999", "石2", "石10"};
  for (size_t i = 0; i < names.size(); ++i) {
    for (size_t j = 0; j < names.size(); ++j)
      EXPECT_EQ(NaturalLess(names[i], names[j]), i < j) << i << j;
  }
}

RC_GTEST_PROP(NaturalLess, IsAStrictTotalOrder, ()) {
  const auto name = rc::gen::resize(
      5, rc::gen::container<std::string>(rc::gen::element('0', '1', '9', 'a', 'A', '.')));
  const std::string a = *name;
  const std::string b = *name;
  const std::string c = *name;
  RC_ASSERT(NaturalLess(a, b) + NaturalLess(b, a) + (a == b) == 1);
  RC_ASSERT(!(NaturalLess(a, b) && NaturalLess(b, c)) || NaturalLess(a, c));
}

TEST(ReadFile, NamesTheCause) {
  const ScratchFolder folder;
  EXPECT_THAT(ErrorOf([&] { ReadFile(folder / "absent", 9); }), HasSubstr("absent: no such file"));
  EXPECT_THAT(ErrorOf([&] { ReadFile(folder.path(), 9); }), HasSubstr("is a folder"));
  EXPECT_THAT(ErrorOf([&] { ReadFile(folder.Write("big", "0123456789"), 9); }),
              HasSubstr("over the limit"));
}

TEST(PendingFile, LeavesTheOldFileAndNothingElseUnlessCommitted) {
  const ScratchFolder folder;
  const fs::path target = folder.Write("model.onnx", "old");
  {
    const PendingFile pending(target);
  }
  EXPECT_EQ(ReadFile(target, 9), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(RefuseOverwrite, SeesThroughLinksAndDetours) {
  const ScratchFolder folder;
  const fs::path input = folder.Write("in.mp4", "x");
  fs::create_symlink(input, folder / "link.mp4");
  for (const char* name : {"in.mp4", "link.mp4", "absent/../in.mp4"}) {
    EXPECT_THROW(RefuseOverwrite(input, folder / name), Error) << name;
  }
  EXPECT_NO_THROW(RefuseOverwrite(input, folder / "out.mp4"));
}

}  // namespace
}  // namespace beltwatch
