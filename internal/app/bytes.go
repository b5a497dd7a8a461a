package app

// Blobs carries bytes beside the pipe.
type Blobs interface{}
