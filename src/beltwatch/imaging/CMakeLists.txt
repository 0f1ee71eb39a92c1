beltwatch_layer(imaging
  PUBLIC beltwatch_core opencv_imgproc
  PRIVATE hwy::hwy
  TEST test_support hwy::hwy)
