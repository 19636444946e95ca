// Package cfamily emits a kernel as OpenCL C, CUDA or Metal.
package cfamily
