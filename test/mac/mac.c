// Loaded into every program of the near-Mac world, where it makes Linux answer as macOS does. See docs/how-it-works.md.
//   - A sandbox's denial is EPERM. The tests run as root, so no EACCES or EROFS comes from anything else.
//   - Node and the runner have no /proc, and may not open /dev/fd/N, as under Claude Code's sandbox.
//   - bash fails set-up's trial for the runner, as the 3.2 of macOS does.
//   - Below a folder called any-case, letter case is ignored, and realpath gives the case that is on the disk.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_rw, is_bubblewrap;

static int ends_with(const char *text, const char *end) {
  return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

__attribute__((constructor)) static void find_out_who(int count, char **words) {
  if (count == 4 && ends_with(words[0], "/bash") && strncmp(words[3], "exec {fd}", 9) == 0) _exit(127);
  // It makes the sandbox, and takes EPERM for a fault of its own.
  is_bubblewrap = count > 0 && ends_with(words[0], "bwrap");
  for (int at = 1; at < count && at < 4; at++)
    is_rw |= strstr(words[at], "/node_modules/rw-flush/") || strstr(words[at], "/rw-flush/package/") ||
             ends_with(words[at], "/bin/rw") || ends_with(words[at], "/bin/rw-flush");
  is_rw &= count > 0 && (ends_with(words[0], "node") || ends_with(words[0], "zsh"));
}

static int is_missing(const char *path) {
  int is_fd = strncmp(path, "/dev/fd/", 8) == 0 && path[8] != '\0';
  if (!is_rw || !(is_fd || strncmp(path, "/proc/", 6) == 0)) return 0;
  errno = is_fd ? EPERM : ENOENT;
  return 1;
}

// Spells each step below any-case/ as it is on the disk. `spelled` has room for a path.
static const char *respell(const char *path, char *spelled) {
  const char *mark = path ? strstr(path, "/any-case/") : NULL;
  if (!mark || strlen(path) >= PATH_MAX) return path;
  DIR *(*open_folder)(const char *) = dlsym(RTLD_NEXT, "opendir");
  strcpy(spelled, path);
  for (char *slash = spelled + (mark - path) + strlen("/any-case"); *slash; slash = strchrnul(slash + 1, '/')) {
    size_t length = strchrnul(slash + 1, '/') - (slash + 1);
    *slash = '\0';
    DIR *folder = open_folder(spelled);
    *slash = '/';
    if (!folder) break;
    for (struct dirent *entry; (entry = readdir(folder));)
      if (strlen(entry->d_name) == length && strncasecmp(entry->d_name, slash + 1, length) == 0)
        memcpy(slash + 1, entry->d_name, length);
    closedir(folder);
  }
  return spelled;
}

// Every function here takes up to six words, so one signature serves. The assembler's name avoids the headers' types.
#define WRAP(name, type, failure, path)                                                       \
  type wrapped_##name(long a, long b, long c, long d, long e, long f) __asm__(#name);         \
  type wrapped_##name(long a, long b, long c, long d, long e, long f) {                       \
    static type (*real)(long, long, long, long, long, long);                                  \
    char spelled[PATH_MAX];                                                                   \
    if (!real) real = dlsym(RTLD_NEXT, #name);                                                \
    if (path && is_missing((char *)path)) return failure;                                     \
    if (!strstr(#name, "temp")) path = (long)respell((char *)path, spelled);                  \
    type result = real(a, b, c, d, e, f);                                                     \
    if (result == failure && (errno == EACCES || errno == EROFS) && !is_bubblewrap)           \
      errno = EPERM;                                                                          \
    return result;                                                                            \
  }
#define FIRST(name) WRAP(name, int, -1, a)
#define SECOND(name) WRAP(name, int, -1, b)
#define POINTER(name) WRAP(name, long, 0, a)

FIRST(open) FIRST(open64) FIRST(__open_2) FIRST(__open64_2) FIRST(creat) FIRST(creat64) FIRST(access) FIRST(chdir)
FIRST(mkdir) FIRST(rmdir) FIRST(unlink) FIRST(rename) FIRST(link) FIRST(chmod) FIRST(truncate) FIRST(mkfifo)
FIRST(mkstemp) FIRST(mkstemp64) FIRST(mkostemp) FIRST(mkostemp64) FIRST(stat) FIRST(stat64) FIRST(lstat) FIRST(lstat64)
FIRST(scandir) FIRST(scandir64)
SECOND(openat) SECOND(openat64) SECOND(mkdirat) SECOND(unlinkat) SECOND(renameat) SECOND(renameat2) SECOND(linkat)
SECOND(symlink) SECOND(fchmodat) SECOND(utimensat) SECOND(faccessat) SECOND(fstatat) SECOND(statx)
POINTER(fopen) POINTER(fopen64) POINTER(mkdtemp) POINTER(opendir) POINTER(realpath) POINTER(__realpath_chk)

// Node asks for statx by its number.
long syscall(long number, ...) {
  static long (*real)(long, ...);
  long words[6];
  char spelled[PATH_MAX];
  va_list list;
  va_start(list, number);
  for (int at = 0; at < 6; at++) words[at] = va_arg(list, long);
  va_end(list);
  if (!real) real = dlsym(RTLD_NEXT, "syscall");
  if (number == SYS_statx && words[1]) {
    if (is_missing((char *)words[1])) return -1;
    words[1] = (long)respell((char *)words[1], spelled);
  }
  return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
