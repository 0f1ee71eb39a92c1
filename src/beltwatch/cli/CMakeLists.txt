beltwatch_layer(cli
  PUBLIC beltwatch_core CLI11::CLI11
  PRIVATE indicators::indicators nlohmann_json::nlohmann_json)
foreach(layer media dataset model simulate train)
  if(TARGET beltwatch_${layer})
    target_link_libraries(beltwatch_cli PRIVATE beltwatch_${layer})
  endif()
endforeach()
# CLI11's bodies are compiled once, in cli11.cc, and parsing arguments needs no optimising.
target_compile_definitions(beltwatch_cli PUBLIC CLI11_COMPILE)
target_compile_options(beltwatch_cli PUBLIC -O0)

add_executable(beltwatch main.cc)
target_link_libraries(beltwatch PRIVATE beltwatch_cli)
target_compile_definitions(beltwatch PRIVATE BELTWATCH_VERSION="${PROJECT_VERSION}")
