#include "bindings.hpp"
#include "riada/error.hpp"

NB_MODULE(_core, module) {  // NOLINT
  using namespace riada;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<RunError> run_error(module, "RunError", PyExc_RuntimeError);
  define_simulation(module);
  define_search(module);
}
