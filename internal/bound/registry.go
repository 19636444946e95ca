package bound

import "sync"

// Program is the JSON of the ir.Program that the throng command built in.
var Program string

// Vars maps the names of the package variables that kernels use to pointers to them.
var Vars sync.Map
