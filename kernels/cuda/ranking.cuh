// The k nearest rows of each query, from the screen's leads. Every row that they cannot
// rule out is measured in float64, so the screen changes no result.
#pragma once
#include "exact.cuh"
#include "screen.cuh"

struct Neighbour { // as in search.go
  double distance;
  long row; // -1 for none

  __device__ bool before(Neighbour other) const {
    return distance < other.distance || (distance == other.distance && (unsigned long)row < (unsigned long)other.row);
  }
};

// A warp's neighbours in order, which its first thread keeps. Ties go to the lower row,
// and a NaN never enters.
struct Ranking {
  Neighbour *list;
  int k;

  __device__ void clear() const {
    for (int i = 0; Warp::member() == 0 && i < k; i++)
      list[i] = {INFINITY, -1};
  }

  __device__ void offer(Neighbour n) const {
    if (Warp::member() != 0 || !n.before(list[k - 1]))
      return;
    int at = k - 1;
    for (; at > 0 && n.before(list[at - 1]); at--)
      list[at] = list[at - 1];
    list[at] = n;
  }

  // No farther row can enter.
  __device__ double limit() const { return Warp::from(0, Warp::member() == 0 ? list[k - 1].distance : 0); }
};

// A warp for each query ranks a slab of rows, the first of which is firstRow, in with
// those before it. measure(query, row of the slab) is made of exactSums.
template <class Measure>
__device__ void rank(Neighbour *nearest, int k, const Lead *leads, const Mark *queryMarks, int queries, long firstRow,
                     int rows, Measure measure) {
  const long query = Warp::item();
  if (query >= queries)
    return;
  const Ranking ranking{nearest + query * k, k};
  if (firstRow == 0)
    ranking.clear();
  const auto offerRows = [&](int from, int to, int except) {
    constexpr int atOnce = warpThreads / exactLanes;
    for (; from < to; from += atOnce) {
      const double distance = measure(query, min(from + Warp::member() / exactLanes, to - 1));
      for (int row = from; row < min(from + atOnce, to); row++) {
        const Neighbour n{Warp::from((row - from) * exactLanes, distance), firstRow + row};
        if (row != except)
          ranking.offer(n);
      }
    }
  };

  // Each thread holds a group's bound: its leader's, then the others', then NaN. The
  // least goes first, since it is likeliest to bring the limit down.
  const double lowBias = double(queryMarks[query].bias) - queryMarks[query].slack;
  const int groupCount = groups(rows, groupRows);
  for (int firstGroup = 0; firstGroup < groupCount; firstGroup += warpThreads) {
    const int group = firstGroup + Warp::member();
    const Lead lead = group < groupCount ? leads[query * groupCount + group] : Lead{NAN, NAN, 0};
    double bound = lead.least + lowBias;
    bool leaderIsDone = false;
    for (double least; (least = Warp::reduce(bound, Least())) <= ranking.limit();) {
      const int holder = Warp::reduce(bound == least ? Warp::member() : warpThreads, Least());
      const int leader = Warp::from(holder, lead.row), start = (firstGroup + holder) * groupRows;
      const bool others = Warp::from(holder, leaderIsDone);
      offerRows(others ? start : leader, others ? min(start + groupRows, rows) : leader + 1, others ? leader : -1);
      if (Warp::member() == holder)
        bound = others ? NAN : lead.others + lowBias, leaderIsDone = true;
    }
  }
}
