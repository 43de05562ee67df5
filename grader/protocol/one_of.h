// Like a std::variant of plain structures. That takes seconds to compile for each program when it has fifty
// alternatives, since its work grows with the square of their number.
#pragma once
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace warplab {

template <class... Structures>
class OneOf {
 public:
  static constexpr std::size_t count = sizeof...(Structures);

  // It is `count` for any other type.
  template <class Structure>
  static constexpr std::size_t index_of = [] {
    std::size_t index = 0;
    static_cast<void>(((!std::is_same_v<Structure, Structures> && ++index != 0) && ...));
    return index;
  }();

  template <class Structure>
  OneOf(const Structure& structure) : index_(index_of<Structure>) {
    static_assert(index_of<Structure> < count && std::is_trivially_copyable_v<Structure>);
    std::memcpy(bytes_.data(), &structure, sizeof structure);
  }

  std::size_t index() const { return index_; }

  template <class Structure>
  bool is() const {
    return index_ == index_of<Structure>;
  }

  // Calls `work` with the structure that it holds.
  template <class Work>
  void visit(const Work& work) const {
    ((index_ == index_of<Structures> ? work(as<Structures>()) : void()), ...);
  }

  // It must hold that structure.
  template <class Structure>
  Structure as() const {
    Structure structure{};
    std::memcpy(static_cast<void*>(&structure), bytes_.data(), sizeof structure);
    return structure;
  }

 private:
  std::size_t index_;
  std::array<std::byte, std::max({sizeof(Structures)...})> bytes_{};
};

}  // namespace warplab
