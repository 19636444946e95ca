// Turns Metal source into C++ for the processor. The header metal_stdlib does
// most of that; this does what a macro cannot.
#pragma once

#include <string>
#include <vector>

struct Translation {
	std::string source, kernel;
	// A call takes the address of what is bound at each slot.
	std::vector<unsigned> slots;
};

static size_t skip_blanks(const std::string &s, size_t at) { return std::min(s.find_first_not_of(" \t\n", at), s.size()); }

// A line that starts with "threadgroup", and has no pointer, declares a variable that a group shares.
static std::string share_variables(std::string s) {
	const std::string keyword = "threadgroup ";
	for (size_t line = 0; (line = s.find('\n', line)) != s.npos; line++) {
		size_t at = skip_blanks(s, line);
		if (s.compare(at, keyword.size(), keyword) == 0 && s[s.find_first_of(";*&", at)] == ';') s.replace(at, keyword.size(), "STANDIN_SHARED ");
	}
	return s;
}

// Adds a function that calls the first kernel with what its attributes ask for.
static Translation translate(const std::string &metal) {
	Translation t = {share_variables(metal), "", {}};
	const std::string keyword = "kernel void ";
	size_t at = metal.find(keyword);
	if (at == metal.npos) return t;
	at += keyword.size();
	t.kernel = metal.substr(at, metal.find('(', at) - at);

	std::string arguments;
	for (size_t end = metal.find('{', at); (at = metal.find("[[", at)) < end;) {
		at += 2;
		std::string attribute = metal.substr(at, metal.find("]]", at) - at);
		if (!arguments.empty()) arguments += ", ";
		if (unsigned slot; sscanf(attribute.c_str(), "buffer(%u)", &slot) == 1) {
			t.slots.push_back(slot);
			arguments += "standin::Bound{slots[" + std::to_string(slot) + "]}";
		} else {
			arguments += "standin::" + attribute + "()";
		}
	}
	t.source += "\nstatic void standin_call(void *const *slots) { " + t.kernel + "(" + arguments + "); }\nSTANDIN_EXPORT(standin_call)\n";
	return t;
}
