beltwatch_layer(simulate
  PUBLIC beltwatch_core
  PRIVATE opencv_imgproc
  TEST test_support opencv_imgproc)
target_compile_options(beltwatch_simulate PRIVATE -fno-math-errno)
