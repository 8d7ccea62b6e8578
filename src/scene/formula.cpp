#include "scene/formula.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <numbers>

#include "riada/error.hpp"

namespace riada {

Formula::Formula(const std::string& text, const std::string& blamed)
    : parser_(std::make_unique<mu::Parser>()) {
  constexpr std::size_t longest = 1000;
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format(
        "{} is no formula in x, y and z: {}; write a number, or such as \"sin(2 * pi * x)\"",
        blamed, cause));
  };
  if (text.size() > longest) throw refuse(fmt::format("it is over {} bytes long", longest));
  try {
    for (int a = 0; a < 3; ++a) parser_->DefineVar(std::string(1, "xyz"[a]), &place_.at(a));
    parser_->DefineConst("pi", std::numbers::pi);
    parser_->SetExpr(text);
    parser_->Eval();
  } catch (const mu::ParserError& error) {
    throw refuse(error.GetMsg());
  }
  if (parser_->GetNumResults() != 1)
    throw refuse("it has a comma where a decimal point may be meant");
}

Formula::~Formula() = default;

double Formula::at(const Vector& place) {
  place_ = place;
  return parser_->Eval();
}

}  // namespace riada
