#include <loops.hpp>

void step(float *cells) {
  loops::clear(cells);
  loops::each([=](int i) { cells[i] += 1; });
}
