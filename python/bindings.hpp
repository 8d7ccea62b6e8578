#pragma once

#include <nanobind/nanobind.h>

namespace riada {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// For work that runs without the GIL: false once a signal's handler has raised an exception.
inline bool no_signal() {
  const nb::gil_scoped_acquire held;
  return PyErr_CheckSignals() == 0;
}

void define_simulation(nb::module_& module);
void define_search(nb::module_& module);

}  // namespace riada
