// Classes with several polymorphic bases, and questions about an object's class at run time.
#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

struct Source {
  virtual ~Source() { puts("end of source"); }
  virtual int read() = 0;
  virtual const char *role() const { return "source"; }
};
struct Sink {
  int written = 0;
  Sink() { printf("making a %s\n", role()); }
  virtual ~Sink() { printf("end of %s after %d\n", role(), written); }
  virtual void write(int value) { written += value; }
  virtual const char *role() const { return "sink"; }
};
struct Zeros : Source {
  int read() override { return 0; }
};
struct Pipe : Source, Sink {
  std::vector<int> queue;
  int read() override { return queue.back(); }
  void write(int value) override {
    Sink::write(value);
    queue.push_back(value);
  }
};
struct Filter final : Pipe {
  std::string name = "filter";
  const char *role() const override { return name.c_str(); }
  void write(int value) override { Pipe::write(2 * value); }
};

// Rust lists the parts of this in another order, so that they end in C++'s.
struct Note {
  long text[3] = {1, 2, 3};
  ~Note() { puts("end of note"); }
};
struct Noted : Zeros {
  Note note;
  int read() override { return note.text[2]; }
};

template <class... T> static auto later(T... values) {
  return [=](auto combine) { return combine(values...); };
}
template <class... T> static int sum(T... values) {
  int total = 0;
  (total += ... += values);
  return total;
}

int main() {
  std::vector<std::unique_ptr<Source>> sources;
  sources.push_back(std::make_unique<Zeros>());
  sources.push_back(std::make_unique<Pipe>());
  sources.push_back(std::make_unique<Filter>());
  for (auto &source : sources) {
    if (Sink *sink = dynamic_cast<Sink *>(source.get())) {
      sink->write(3);
      printf("%s, ", sink->role());
    }
    printf("%s %s %d %d\n", source->role(), typeid(*source).name(), typeid(*source) == typeid(Pipe), source->read());
  }
  try {
    Pipe copy = dynamic_cast<Pipe &>(*sources[2]);
    Sink &sink = copy;
    sink.write(5);
    printf("%s %d\n", sink.role(), copy.read());
    dynamic_cast<Filter &>(sink).write(1);
  } catch (const std::bad_cast &) {
    puts("no filter");
  }
  Sink *last = new Filter;
  delete last;
  Noted *noted = new Noted;
  Source *source = noted;
  printf("%d %d\n", source->read(), static_cast<Noted *>(source) == noted);
  delete source;

  std::byte bits{3};
  bits |= std::byte{8} << 4;
  printf("%d %d\n", later(1, 2, 3)([](auto... all) { return sum(all...); }), std::to_integer<int>(~bits));
}
