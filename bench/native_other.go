//go:build !unix

// This file stands in for native.go where there is no dlopen.

package main

import (
	"errors"

	"github.com/throng/throng/bench/kernels"
)

var errNoLoader = errors.New("the peers' kernels load only on Unix systems")

type library struct{}

func openLibrary(string) (library, error) { return library{}, errNoLoader }

func (library) bind(string, kernels.Problem) (func() error, error) { return nil, errNoLoader }
