module github.com/throng/throng/bench

go 1.26.0

tool github.com/throng/throng/cmd/throng

replace github.com/throng/throng => ../

require (
	github.com/ebitengine/purego v0.11.3
	github.com/throng/throng v0.0.0
	golang.org/x/sys v0.51.0
)

require (
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/tools v0.54.0 // indirect
)
