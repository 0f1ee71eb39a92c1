beltwatch_layer(imaging
  PUBLIC beltwatch_core opencv_imgproc
  PRIVATE hwy::hwy
  TEST test_support beltwatch_media beltwatch_simulate hwy::hwy)
