// The parameters of a kernel, which a real driver reads from the cubin.
#pragma once

struct Parameter {
	unsigned long size;
	bool pointer;
};

struct Signature {
	int count;
	const Parameter *parameters;
};
