#include "beltwatch/graph/enhancers.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

namespace beltwatch {
namespace {

using Names = std::vector<std::string_view>;

// Of the layers that lie between `from` and `to`.
std::int64_t Parameters(const Graph& graph, const Names& from, const Names& to) {
  Graph counted = graph;
  const std::vector<int> inside = graph.LayersOf(graph.Part(from, to));
  for (size_t i = 0; i < graph.layers.size(); ++i) {
    if (std::ranges::count(inside, static_cast<int>(i)) == 0) counted.layers[i].op = Op::kInput;
  }
  return counted.ParameterCount();
}

double Gflops(const Graph& graph) {
  return 2e-9 * static_cast<double>(graph.MultiplyAdds(600, 400));
}

TEST(EnhancerGraphs, KindPlusHasItsAuthorsSize) {
  const Graph graph = MakeEnhancerGraph(LearnedMethod::kKindPlus, 1);
  EXPECT_EQ(Parameters(graph, {"picture"}, {"reflectance", "light"}), 235'876);
  EXPECT_EQ(Parameters(graph, {"light", "ratio"}, {"adjusted"}), 19'393);
  EXPECT_EQ(Parameters(graph, {"reflectance", "light"}, {"restored"}), 8'019'239);
  EXPECT_EQ(graph.ParameterCount(), 8'274'508);
  EXPECT_NEAR(Gflops(graph), 2717, 1);
}

TEST(EnhancerGraphs, KindHasItsAuthorsSize) {
  const Graph graph = MakeEnhancerGraph(LearnedMethod::kKind, 1);
  EXPECT_EQ(Parameters(graph, {"reflectance", "light"}, {"restored"}), 7'760'739);
  EXPECT_EQ(graph.ParameterCount(), 8'016'008);
  EXPECT_NEAR(Gflops(graph), 127, 1);
}

TEST(EnhancerGraphs, RetinexNetHasItsAuthorsSize) {
  const Graph graph = MakeEnhancerGraph(LearnedMethod::kRetinexNet, 1);
  EXPECT_EQ(Parameters(graph, {"picture"}, {"reflectance", "light"}), 207'748);
  EXPECT_EQ(graph.ParameterCount(), 444'613);
  EXPECT_NEAR(Gflops(graph), 136, 1);
}

TEST(EnhancerGraphs, APartMustBeGivenItsInputs) {
  const Graph graph = MakeEnhancerGraph(LearnedMethod::kKind, 0.1F);
  EXPECT_THROW(graph.LayersOf(graph.Part({"picture"}, {"enhanced"})), std::invalid_argument);
  EXPECT_THROW(graph.Part({"picture"}, {"lifted"}), std::invalid_argument);
}

}  // namespace
}  // namespace beltwatch
