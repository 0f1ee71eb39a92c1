#pragma once

#include <optional>
#include <string>
#include <vector>

// Classes are matched by name, never by position, so that a reordered list cannot swap two.
namespace beltwatch {

// Where `name` is in `classes`: spelt the same, or failing that in another letter case.
std::optional<int> FindClass(const std::vector<std::string>& classes, const std::string& name);

// Appends to `classes` those of `names` that it lacks, and returns where each name is in it.
std::vector<int> MergeClasses(const std::vector<std::string>& names,
                              std::vector<std::string>& classes);

}  // namespace beltwatch
