beltwatch_layer(cli
  PUBLIC beltwatch_core CLI11::CLI11
  PRIVATE beltwatch_http beltwatch_simulate beltwatch_train
          indicators::indicators nlohmann_json::nlohmann_json)
# CLI11's bodies are compiled once, in cli11.cc, and parsing arguments needs no optimising.
target_compile_definitions(beltwatch_cli PUBLIC CLI11_COMPILE)
target_compile_options(beltwatch_cli PUBLIC -O0)

add_executable(beltwatch main.cc)
target_link_libraries(beltwatch PRIVATE beltwatch_cli)
target_compile_definitions(beltwatch PRIVATE BELTWATCH_VERSION="${PROJECT_VERSION}")
if(BELTWATCH_TORCH)
  add_dependencies(beltwatch beltwatch_nn)
endif()
