beltwatch_layer(model
  PUBLIC beltwatch_graph beltwatch_imaging
  PRIVATE ONNX::onnx_proto protobuf::libprotobuf nlohmann_json::nlohmann_json
  TEST test_support)
