beltwatch_layer(graph)
