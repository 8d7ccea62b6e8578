#pragma once

#include "backends/webgpu/trace_pass.hpp"
#include "program/program.hpp"

namespace riada::wgsl {

/// The kernel around a traced pass over particles or gauges. It follows the files that it calls.
std::string pass_kernel(const Program::Step& step, const TracedPass& traced);

std::string item_kernel(const Program::Step& step, const TracedPass& traced);

/// A kernel that clears the particles that were just appended, and gives them ids.
std::string newcomer_kernel(int records);

/// Declares the records whose bits are set, for reading unless also set in `written`.
std::string bind_records(unsigned records, unsigned written);

/// One statement for each bit that is set: `form` with the record as {0}, and its turn as {1}.
std::string for_records(unsigned records, std::string_view form);

}  // namespace riada::wgsl
