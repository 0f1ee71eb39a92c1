#pragma once

#include <string>
#include <vector>

#include "beltwatch/dataset/annotation.h"
#include "beltwatch/dataset/inventory.h"

namespace beltwatch {

// Parses every label file of the inventory, in parallel. Its `classes` are the names that class
// lists and COCO categories declare, in their order and perhaps repeated; YOLO ids that no list
// names stand for themselves.
LabelFile ReadLabelFiles(const Inventory& inventory);

}  // namespace beltwatch
