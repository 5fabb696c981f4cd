"""The plan of a whole ride, which steers a search toward what people build."""
