#include "backends/webgpu/trace_pass.hpp"
#include "fountain.hpp"
#include "helpers.hpp"
#include "solvers/passes.hpp"

namespace riada::wgsl {
namespace {

TEST(Tracing, PrintsAPassAsWgsl) {
  const TracedPass pass = trace_pass<fountain::Count, 2>();
  EXPECT_EQ(pass.begin, "sum0 = 0f;\n");
  EXPECT_EQ(pass.pair, R"(let t0 = separation[0] * separation[0];
let t1 = separation[1] * separation[1];
let t2 = t0 + t1;
let t3 = sqrt(t2);
let t4 = t3 < state.globals[0][1];
let t5 = select(0f, 1f, t4);
let t6 = sum0 + t5;
sum0 = t6;
)");
  EXPECT_THAT(pass.finish, testing::EndsWith("own4[0] = t1;\nraise(8u, t1);\n"));
}

TEST(Tracing, PrintsTheSolidsAsALoopThatSkipsFarOnes) {
  const std::string finish = trace_pass<Momentum, 3>().finish;
  EXPECT_THAT(finish, testing::ContainsRegex("while t[0-9]+ < t[0-9]+ \\{[^}]*if t[0-9]+ \\{"));
}

}  // namespace
}  // namespace riada::wgsl
