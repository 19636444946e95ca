//go:build !unix

// This file stands in for native.go where there is no dlopen.

package main

import "errors"

var errNoLoader = errors.New("the peers' kernels load only on Unix systems")

type library struct{}

func openLibrary(string) (library, error) { return library{}, errNoLoader }

type function struct{}

func (library) find(string) (function, error) { return function{}, errNoLoader }

func (function) call(...uintptr) uintptr { panic(errNoLoader) }

func (function) text(uintptr) string { panic(errNoLoader) }
