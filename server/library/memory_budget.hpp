#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace mocapd {

/// Keeps in memory the things that were used last, as many as fit in a number of bytes. Whatever is still in use
/// elsewhere counts too, and stays for as long as it is used. Any thread may use it.
class MemoryBudget : public std::enable_shared_from_this<MemoryBudget> {
  struct Entry;

 public:
  /// A claim on one thing, which ends with the claim at the latest.
  template <class Thing>
  class Kept {
   public:
    Kept() = default;

    /// Null if it has gone. Otherwise it is now the last to have been used.
    std::shared_ptr<const Thing> use() const {
      return claim_ ? std::static_pointer_cast<const Thing>(claim_->budget->use(*claim_->entry)) : nullptr;
    }

    /// The same, without counting as a use.
    std::shared_ptr<const Thing> peek() const {
      return claim_ ? std::static_pointer_cast<const Thing>(claim_->entry->thing.lock()) : nullptr;
    }

    /// Leaves it to its other owners, until it is used again.
    void let_go() const {
      if (claim_) claim_->budget->let_go(*claim_->entry);
    }

   private:
    friend class MemoryBudget;

    struct Claim {
      Claim(std::shared_ptr<MemoryBudget> its_budget, std::shared_ptr<Entry> its_entry)
          : budget(std::move(its_budget)), entry(std::move(its_entry)) {}
      Claim(const Claim&) = delete;
      Claim& operator=(const Claim&) = delete;
      ~Claim() { budget->let_go(*entry); }

      std::shared_ptr<MemoryBudget> budget;
      std::shared_ptr<Entry> entry;
    };

    std::shared_ptr<const Claim> claim_;
  };

  /// It must be owned by a shared pointer.
  explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

  void set_limit(std::size_t bytes);

  /// The latest thing is kept whatever its size.
  template <class Thing>
  Kept<Thing> keep(std::shared_ptr<const Thing> thing, std::size_t bytes) {
    Kept<Thing> kept;
    kept.claim_ = std::make_shared<typename Kept<Thing>::Claim>(shared_from_this(), add(std::move(thing), bytes));
    return kept;
  }

  /// Comes back within the limit, if things that were in use no longer are. Returns the bytes that have been freed,
  /// and that nothing has yet given back to the system.
  std::size_t tidy();

  /// Of all that is still in memory.
  std::size_t bytes() const;

 private:
  struct Entry {
    const std::weak_ptr<const void> thing;
    const std::size_t bytes = 0;
    std::shared_ptr<const void> hold;  ///< Null once it is left to its other owners.
    std::uint64_t last_use = 0;
  };

  std::shared_ptr<Entry> add(std::shared_ptr<const void> thing, std::size_t bytes);
  std::shared_ptr<const void> use(Entry& entry);
  void let_go(Entry& entry);
  void forget_freed();
  void fit();

  mutable std::mutex mutex_;
  std::size_t limit_;
  std::vector<std::shared_ptr<Entry>> entries_;
  std::size_t counted_ = 0;  ///< The bytes of the entries, some of which may have been freed.
  std::size_t freed_ = 0;
  std::uint64_t uses_ = 0;
  bool is_exceeded_ = false;
};

}  // namespace mocapd
