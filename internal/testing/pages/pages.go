// Package pages gives tests memory with a protection of their choice.
package pages
