#pragma once

#include "beltwatch/cli/commands.h"
#include "beltwatch/cli/output.h"

namespace beltwatch {

void AddTrainTemplatesCommand(CLI::App& train);

// What `model info` says of a template model's file.
Json TemplateModelFacts(const std::filesystem::path& path);

}  // namespace beltwatch
