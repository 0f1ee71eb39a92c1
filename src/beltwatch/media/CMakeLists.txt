beltwatch_layer(media
  PUBLIC beltwatch_core
  PRIVATE PkgConfig::FFmpeg ${CMAKE_DL_LIBS}
  TEST test_support opencv_imgcodecs opencv_imgproc)
