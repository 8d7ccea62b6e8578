// The parts of `riada run` that need no engine.

#include <gmock/gmock.h>

#include "cli/messages.hpp"
#include "cli/progress.hpp"
#include "cli/schedule.hpp"

namespace riada {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::Pointwise;

std::vector<Stop> stops_of(double duration, OutputSettings output, int probes = 1) {
  Scene scene;
  scene.duration = duration;
  scene.output = output;
  scene.probes.resize(probes);
  Schedule schedule(scene);
  std::vector<Stop> stops;
  while (const std::optional<Stop> stop = schedule.next()) stops.push_back(*stop);
  return stops;
}

std::vector<double> times_of(bool Stop::*kind, const std::vector<Stop>& stops) {
  std::vector<double> times;
  for (const Stop& stop : stops) {
    if (stop.*kind) times.push_back(stop.time);
  }
  return times;
}

TEST(Schedule, StopsAtTheStartAtEachMultipleAndAtTheEnd) {
  const auto stops = stops_of(1, {.frame_interval = 0.375, .probe_interval = 0.25});
  EXPECT_THAT(times_of(&Stop::frame, stops), ElementsAre(0, 0.375, 0.75, 1));
  EXPECT_THAT(times_of(&Stop::probes, stops), ElementsAre(0, 0.25, 0.5, 0.75, 1));
  EXPECT_EQ(stops.size(), 6);
}

TEST(Schedule, JoinsTimesThatDifferByRounding) {
  const auto stops = stops_of(0.9, {.frame_interval = 0.3, .probe_interval = 0.1});
  EXPECT_THAT(times_of(&Stop::frame, stops), ElementsAre(0, 0.3, 0.6, 0.9));
  EXPECT_EQ(stops.size(), 10);
}

TEST(Schedule, TellsOfStopsThatShortenTheSteps) {
  Scene scene;
  scene.duration = 1;
  scene.output = {.frame_interval = 0.01, .probe_interval = 0.001};
  EXPECT_EQ(Schedule(scene).haste(0.005), std::nullopt);
  EXPECT_THAT(Schedule(scene).haste(0.03).value_or(""),
              testing::HasSubstr("output.frame_interval of 0.01 s takes 3 times"));
  scene.probes.resize(1);
  EXPECT_THAT(Schedule(scene).haste(0.005).value_or(""),
              testing::HasSubstr("output.probe_interval of 0.001 s takes 5 times"));
}

TEST(Schedule, DoesNotDrift) {
  const auto stops = stops_of(100, {.frame_interval = 1, .probe_interval = 0.001});
  EXPECT_EQ(stops.size(), 100'001);
}

TEST(Schedule, WithoutFramesAndProbesStopsOnlyForThePreview) {
  const auto stops = stops_of(2, {.frame_interval = 0, .probe_interval = 0.002}, 0);
  EXPECT_THAT(times_of(&Stop::preview, stops), Pointwise(DoubleEq(), {0., .2, .4, .7, 1.3, 2.}));
  EXPECT_THAT(times_of(&Stop::frame, stops), ElementsAre());
  EXPECT_EQ(stops.size(), 6);
}

TEST(Schedule, IntervalsBeyondTheEndLeaveStartAndEnd) {
  const auto stops = stops_of(1, {.frame_interval = 5, .probe_interval = 5});
  for (const auto kind : {&Stop::frame, &Stop::probes, &Stop::preview}) {
    EXPECT_THAT(times_of(kind, stops), ElementsAre(0, 1));
  }
}

TEST(Schedule, SkipsToWhatIsDueAtAnyTime) {
  Scene scene{
      .duration = 1, .probes = {{}}, .output = {.frame_interval = 0.2, .probe_interval = 0.1}};
  Schedule schedule(scene);
  const Stop due = schedule.skip_to(0.3);
  EXPECT_TRUE(due.probes && !due.frame);
  EXPECT_EQ(schedule.next().value_or(Stop{}).time, 0.4);
  EXPECT_FALSE(schedule.skip_to(0.55).probes);
  EXPECT_EQ(schedule.next().value_or(Stop{}).time, 0.6);
  EXPECT_TRUE(schedule.skip_to(1).frame);
  EXPECT_FALSE(schedule.next());
}

TEST(CheckpointTimer, IsDueAtTheNextMultiple) {
  EXPECT_FALSE(CheckpointTimer(0.1, 0.3).due(0.39));
  EXPECT_TRUE(CheckpointTimer(0.1, 0.25).due(0.3));
  EXPECT_FALSE(CheckpointTimer(0, 0).due(1e9));
}

TEST(Progress, GivesShareTimeAndTimeLeft) {
  EXPECT_EQ(progress_text(1.5, 6, 30), " 25%  t = 1.50 of 6 s, 1 min 30 s left");
  EXPECT_EQ(progress_text(4, 6, 10, 3), " 66%  t = 4.00 of 6 s, 20 s left");
  EXPECT_EQ(progress_text(6, 6, 30), "100%  t = 6.00 of 6 s, 0.0 s left");
}

TEST(Messages, GroupDigits) {
  EXPECT_EQ(count_text(999), "999");
  EXPECT_EQ(count_text(1'002'030), "1,002,030");
}

TEST(Messages, PickTheUnit) {
  EXPECT_EQ(bytes_text(1023), "1023 B");
  EXPECT_EQ(bytes_text(3U << 29), "1.5 GiB");
  EXPECT_EQ(duration_text(4.24), "4.2 s");
  EXPECT_EQ(duration_text(59.7), "1 min 0 s");
  EXPECT_EQ(duration_text(7500), "2 h 5 min");
}

}  // namespace
}  // namespace riada
