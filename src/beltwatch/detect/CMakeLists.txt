beltwatch_layer(detect
  PUBLIC beltwatch_engine beltwatch_model
  PRIVATE beltwatch_enhance opencv_geometry nlohmann_json::nlohmann_json
  TEST test_support beltwatch_media)
