beltwatch_layer(dataset
  PUBLIC beltwatch_core beltwatch_graph beltwatch_media beltwatch_imaging
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml yaml-cpp::yaml-cpp
  TEST test_support opencv_geometry)
