#pragma once

#include "backends/webgpu/trace_pass.hpp"
#include "program/program.hpp"

namespace riada::wgsl {

/// A kernel may bind only 8 buffers, so the later records follow the high one in its buffer.
constexpr int stretch_of(int record) { return std::max(record - report_record, 0); }
constexpr int buffer_of(int record) { return stretch_of(record) > 0 ? high_record : record; }

/// The kernel around a traced pass over particles or gauges. It follows the files that it calls.
std::string pass_kernel(const Program::Step& step, const TracedPass& traced);

std::string item_kernel(const Program::Step& step, const TracedPass& traced);

/// A kernel that clears the particles that were just appended, and gives them ids.
std::string newcomer_kernel(int records);

/// Declares the buffers of the records whose bits are set, for reading unless also set in
/// `written`.
std::string bind_records(unsigned records, unsigned written);

/// One statement for each bit that is set: `form` with the record as {0}, its turn as {1}, and as
/// {2} its entry for the particle `index`.
std::string for_records(unsigned records, std::string_view form, std::string_view index = "i");

}  // namespace riada::wgsl
