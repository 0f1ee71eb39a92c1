beltwatch_layer(dataset
  PUBLIC beltwatch_core beltwatch_graph beltwatch_media opencv_imgproc
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml yaml-cpp::yaml-cpp
  TEST test_support)
