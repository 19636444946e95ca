module github.com/throng/throng

go 1.18
