#include "course/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <memory>
#include "report/columns.hpp"
#include "support/utf8_locale.hpp"

namespace clinic::course {
namespace {

using Handle = std::unique_ptr<archive, int (*)(archive*)>;

constexpr std::size_t kChunk = 1 << 16;

// A warning, such as a name in an unknown encoding, loses nothing.
template <class Status>
Status checked(Status status, const Handle& handle) {
  if (status >= 0 || status == ARCHIVE_WARN) return status;
  const char* cause = archive_error_string(handle.get());
  throw ArchiveError(cause != nullptr ? cause : "it is damaged");
}

// Only the formats that students use. Some of the others, such as mtree, open the host's files;
// and the streaming zip reader would take half a download for a whole one.
Handle open(const ArchiveSource& packed) {
  Handle reader(archive_read_new(), archive_read_free);
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
        archive_read_support_filter_xz, archive_read_support_filter_zstd,
        archive_read_support_format_zip_seekable, archive_read_support_format_tar,
        archive_read_support_format_7zip, archive_read_support_format_rar,
        archive_read_support_format_rar5, archive_read_support_format_raw}) {
    support(reader.get());
  }
  if (const auto* bytes = std::get_if<std::string_view>(&packed)) {
    checked(archive_read_open_memory(reader.get(), bytes->data(), bytes->size()), reader);
  } else {
    const auto& path = std::get<std::filesystem::path>(packed);
    checked(archive_read_open_filename(reader.get(), path.c_str(), kChunk), reader);
  }
  return reader;
}

std::string read_data(const Handle& reader, std::size_t limit) {
  std::string bytes;
  std::array<char, kChunk> chunk;
  while (bytes.size() < limit) {
    const la_ssize_t got =
        archive_read_data(reader.get(), chunk.data(), std::min(kChunk, limit - bytes.size()));
    if (got == 0) break;
    if (got < 0) checked(ARCHIVE_FATAL, reader);  // Here a warning is a wrong checksum.
    bytes.append(chunk.data(), got);
  }
  return bytes;
}

Member::Type type_of(archive_entry* entry) {
  if (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry) != nullptr) {
    return Member::Type::link;
  }
  if (archive_entry_filetype(entry) == AE_IFDIR) return Member::Type::folder;
  return archive_entry_filetype(entry) == AE_IFREG ? Member::Type::file : Member::Type::special;
}

}  // namespace

const bool kHasArchives = true;

void read_archive(const ArchiveSource& packed, const std::function<bool(const Member&)>& visit) {
  const support::Utf8Locale locale;
  const Handle reader = open(packed);
  archive_entry* entry = nullptr;
  while (checked(archive_read_next_header(reader.get(), &entry), reader) != ARCHIVE_EOF) {
    const int format = archive_format(reader.get()) & ARCHIVE_FORMAT_BASE_MASK;
    const bool raw = format == ARCHIVE_FORMAT_RAW;
    if (raw && archive_filter_count(reader.get()) == 1) {
      throw ArchiveError("it is cut short, or is no archive");
    }

    const char* name = raw ? nullptr : archive_entry_pathname(entry);
    const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
    // An entry that understates its size must not cost more than it declares.
    const auto read = [&](std::size_t limit) {
      if (archive_entry_size_is_set(entry) == 0) return read_data(reader, limit);
      std::string bytes = read_data(reader, std::min(limit, size + 1));
      if (bytes.size() > size) throw ArchiveError("it is larger than it says");
      return bytes;
    };
    const Member member{.name = name != nullptr ? name : "",
                        .type = type_of(entry),
                        .size = size,
                        .modified = archive_entry_mtime(entry),
                        .skips_free = format == ARCHIVE_FORMAT_ZIP,
                        .read = read};
    if (!visit(member)) return;
  }
}

std::string pack(const std::string& name, std::span<const NamedBytes> files) {
  constexpr std::time_t kEarlyIn1980 = 315'619'200;  // A zip can say nothing earlier.
  const support::Utf8Locale locale;
  std::string packed;
  const auto append = [](archive*, void* to, const void* bytes, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
    return static_cast<la_ssize_t>(size);
  };
  const Handle writer(archive_write_new(), archive_write_free);
  checked(archive_write_set_format_filter_by_ext_def(writer.get(), name.c_str(), ".tar.gz"),
          writer);
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  checked(archive_write_open(writer.get(), &packed, nullptr, append, nullptr), writer);
  for (const NamedBytes& file : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), report::one_line(file.name).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(file.bytes.size()));
    archive_entry_set_mtime(entry.get(), kEarlyIn1980, 0);
    checked(archive_write_header(writer.get(), entry.get()), writer);
    checked(archive_write_data(writer.get(), file.bytes.data(), file.bytes.size()), writer);
  }
  checked(archive_write_close(writer.get()), writer);
  return packed;
}

}  // namespace clinic::course
