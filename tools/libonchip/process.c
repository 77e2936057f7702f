// The three streams are files in memory, not pipes: nothing can deadlock or raise SIGPIPE in the
// host. posix_spawn, unlike fork, is safe while the host's other threads hold locks.
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, FIRST_READ = 1 << 16 };

int read_all(int descriptor, Bytes *bytes) {
  size_t capacity = 0;
  *bytes = (Bytes){0};
  for (;;) {
    if (bytes->size + 1 >= capacity) {
      capacity = capacity ? 2 * capacity : FIRST_READ;
      char *grown = realloc(bytes->data, capacity);
      if (!grown)
        return ENOMEM;
      bytes->data = grown;
    }
    ssize_t got = read(descriptor, bytes->data + bytes->size, capacity - bytes->size - 1);
    if (got < 0 && errno == EINTR)
      continue;
    if (got <= 0) {
      bytes->data[bytes->size] = '\0';
      return got ? errno : 0;
    }
    bytes->size += (size_t)got;
  }
}

int write_all(int descriptor, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t wrote = write(descriptor, (const char *)data + done, size - done);
    if (wrote >= 0)
      done += (size_t)wrote;
    else if (errno != EINTR)
      return errno;
  }
  return 0;
}

// A host that closed its own standard streams would otherwise be handed their numbers.
static int open_stream(void) {
  int low = memfd_create("onchip", MFD_CLOEXEC);
  if (low < 0 || low >= STREAMS)
    return low;
  int high = fcntl(low, F_DUPFD_CLOEXEC, STREAMS);
  close(low);
  return high;
}

static int seek_start(int descriptor) {
  return lseek(descriptor, 0, SEEK_SET) < 0 ? errno : 0;
}

static int read_back(int descriptor, Bytes *bytes) {
  int error = seek_start(descriptor);
  return error ? error : read_all(descriptor, bytes);
}

static int spawn(char *const argv[], const char *directory, const int streams[], pid_t *child) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error)
    return error;
  for (int i = 0; i < STREAMS && !error; i++)
    error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  if (!error && directory)
    error = posix_spawn_file_actions_addchdir_np(&actions, directory);
  if (!error)
    error = posix_spawn(child, argv[0], &actions, NULL, argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static void await(pid_t child, Finished *finished) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      return; // The child has ended, but a host that ignores SIGCHLD loses its status.
  if (WIFEXITED(status))
    finished->exit_code = WEXITSTATUS(status);
  else if (WIFSIGNALED(status))
    finished->signal = WTERMSIG(status);
}

int process_run(char *const argv[], const char *directory, const void *input, size_t input_size,
                Finished *finished) {
  *finished = (Finished){.exit_code = -1};
  const int streams[STREAMS] = {open_stream(), open_stream(), open_stream()};
  int error = streams[0] < 0 || streams[1] < 0 || streams[2] < 0 ? EMFILE : 0;
  pid_t child = 0;
  if (!error)
    error = write_all(streams[STDIN_FILENO], input, input_size);
  if (!error)
    error = seek_start(streams[STDIN_FILENO]);
  if (!error)
    error = spawn(argv, directory, streams, &child);
  if (!error) {
    await(child, finished);
    error = read_back(streams[STDOUT_FILENO], &finished->out);
  }
  if (!error)
    error = read_back(streams[STDERR_FILENO], &finished->err);
  for (int i = 0; i < STREAMS; i++)
    if (streams[i] >= 0)
      close(streams[i]);
  return error;
}

void finished_release(Finished *finished) {
  free(finished->out.data);
  free(finished->err.data);
  *finished = (Finished){.exit_code = -1};
}
