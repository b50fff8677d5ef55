# Answer the worker's requests. messages.py describes their format, and channel.py their route.

# As utils loads it runs uname, unless it finds none.
local({
  which <- Sys.which
  unlockBinding("Sys.which", baseenv())
  assign("Sys.which", function(names) "", baseenv())
  for (package in c("utils", "stats")) attachNamespace(package)
  assign("Sys.which", which, baseenv())
})
options(warn = -1)

decode <- function(row) {
  at <- 0
  take <- function(n) row[(at <<- at + n) - n + seq_len(n)]
  value <- function() {
    if ((tag <- take(1)) == 0) return(NULL)
    count <- take(1)
    if (tag == 4) return(rawToChar(as.raw(take(count))))
    if (tag == 5) return(lapply(seq_len(count), function(i) value()))
    if (tag >= 6) {
      fields <- list()
      for (i in seq_len(count)) { name <- value(); fields[name] <- list(value()) }
      return(if (tag == 7) list2DF(fields) else fields)
    }
    shape <- take(count)
    entries <- take(prod(shape))
    if (tag == 2) entries <- complex(real = entries, imaginary = take(prod(shape)))
    if (tag == 3) entries <- as.logical(entries)
    if (count > 1) dim(entries) <- shape
    entries
  }
  value()
}

encode <- function(value, depth = 0) {
  if (is.object(value)) {
    if (is.data.frame(value)) value <- as.matrix(value[vapply(value, is.numeric, NA)])
    if (inherits(value, "Matrix")) value <- as.matrix(value)
  }
  if (is.environment(value)) value <- as.list(as.environment(value))
  if (typeof(value) == "S4") value <- attributes(value)
  if (is.numeric(value) || is.logical(value) || is.complex(value)) {
    shape <- if (!is.null(dim(value))) dim(value) else if (length(value) != 1) length(value)
    entries <- as.vector(unclass(value))
    if (is.complex(value)) return(c(2, length(shape), shape, Re(entries), Im(entries)))
    return(c(if (is.logical(value)) 3 else 1, length(shape), shape, entries))
  }
  if (is.character(value) && length(value) == 1) {
    bytes <- as.integer(charToRaw(value))
    return(c(4, length(bytes), bytes))
  }
  if (!is.list(value) || depth >= 6) return(0)
  items <- lapply(unname(unclass(value)), encode, depth + 1)
  labels <- names(value)
  if (is.null(labels) || !all(nzchar(labels))) return(c(5, length(items), unlist(items)))
  c(6, length(items), unlist(rbind(lapply(labels, encode), items)))
}

refuse <- function(kind, message, place = NULL) {
  stop(errorCondition(message, kind = kind, place = place))
}

# A function's names are looked up in its file, in all files, in the stand-ins, and then in R.
files <- list()
used <- absent <- character()

attach_if_here <- function(package) {
  if (!suppressMessages(require(package, character.only = TRUE, quietly = TRUE))) {
    absent <<- union(absent, package)
  }
  invisible(TRUE)
}

stand_ins <- function(setup) {
  found <- new.env(parent = globalenv())
  nothing <- function(...) invisible(NULL)
  # R evaluates an argument only when it is used, so those of a plot cannot fail.
  for (name in setup$silent) found[[name]] <- nothing
  found$print <- function(x, ...) invisible(tryCatch(x, error = nothing))
  found$readline <- function(...) "2"
  found$library <- found$require <- function(package, ..., character.only = FALSE) {
    name <- if (character.only) package else as.character(substitute(package))
    if (name %in% setup$plot_packages) invisible(TRUE) else attach_if_here(name)
  }
  found$`::` <- function(package, name) {
    name <- as.character(substitute(name))
    package <- as.character(substitute(package))
    if (name %in% setup$silent || package %in% setup$plot_packages) return(nothing)
    used <<- union(used, name)
    getExportedValue(package, name)
  }
  # Only the submission's own code looks a name up here, so each look-up is a call of its own.
  for (each in setdiff(unlist(setup$called), names(found))) local({
    name <- each
    makeActiveBinding(name, function() {
      if (!name %in% used) used <<- c(used, name)
      own <- get0(name, globalenv())
      if (is.null(own)) from_packages(name, setup$packages) else own
    }, found)
  })
  for (each in setup$variables) local({
    text <- paste(each, "is set by the script, and refpca runs only an R file's functions")
    refusal <- function() refuse("missing", text)
    if (!exists(each, found, inherits = FALSE)) makeActiveBinding(each, refusal, found)
  })
  found
}

# Packages are slow to attach, so that waits until a name is missing.
from_packages <- function(name, packages) {
  for (package in c("methods", "grDevices", "graphics", unlist(packages))) {
    if (!exists(name, globalenv())) attach_if_here(package)
  }
  if (exists(name, globalenv())) return(get(name, globalenv()))
  if (length(absent)) {
    refuse("missing", paste0("R has no ", name, ", and these packages are not installed: ", toString(absent)))
  }
  NULL
}

calls_one_of <- function(code, names) {
  is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% names
}

is_constant <- function(code) {
  all(all.names(code) %in% c("+", "-", "*", "/", "^", "(", "$", "T", "F", ".Machine", "double.eps"))
}

# Of a file's statements, run those that define a function, a class or one of these constants.
define <- function(text, cell, into, constants = NULL) {
  source <- srcfilecopy(paste0("cell", cell), text)
  for (statement in parse(text = text, srcfile = source, keep.source = TRUE)) {
    assigns <- calls_one_of(statement, c("<-", "=", "<<-"))
    name <- if (assigns) as.character(statement[[2]])[1]
    value <- if (assigns) statement[[3]] else statement
    if (calls_one_of(value, c("setClass", "setRefClass", "setGeneric", "setMethod"))) {
      attach_if_here("methods")
      made <- tryCatch(eval(value, into), error = function(error) NULL)
      if (assigns && !is.null(made)) into[[name]] <- made
    } else if (assigns && calls_one_of(value, "function")) {
      into[[name]] <- eval(value, into)
    } else if (assigns && name %in% constants && is_constant(value)) {
      try(into[[name]] <- eval(value, baseenv()), silent = TRUE)
    }
  }
}

# In a file with a syntax error, each function is read on its own.
define_each <- function(pieces, cell, into) {
  for (each in names(pieces)) local({
    name <- each
    tryCatch(define(pieces[[name]], cell, into), error = function(error) {
      parts <- regmatches(error$message, regexec("^cell\\d+:(\\d+):\\d+: ([^\n]*)", error$message))[[1]]
      last <- length(strsplit(pieces[[name]], "\n")[[1]])
      place <- c(cell, min(as.numeric(parts[2]), last, na.rm = TRUE))
      into[[name]] <- function(...) refuse("syntax", if (length(parts)) parts[3] else error$message, place)
    })
  })
}

load <- function(setup, originals) {
  shared <- new.env(parent = stand_ins(setup))
  files <<- lapply(seq_along(setup$files), function(i) {
    own <- new.env(parent = shared)
    tryCatch(
      define(setup$files[[i]], i - 1, own, unlist(setup$set_once)),
      error = function(error) define_each(setup$pieces[[i]], i - 1, own)
    )
    list2env(as.list(own, all.names = TRUE), shared)
    own
  })
  0
}

place_of <- function(calls) {
  for (each in rev(calls)) {
    reference <- attr(each, "srcref")
    file <- attr(reference, "srcfile")$filename
    if (!is.null(file) && startsWith(file, "cell")) return(c(as.numeric(substring(file, 5)), reference[1]))
  }
  c(0, 0)
}

# Those of the arrays in the frames of the submission's own functions.
shapes_in <- function(frames) {
  is_own <- function(frame) any(vapply(files, identical, NA, parent.env(frame)))
  shapes <- lapply(Filter(is_own, frames), function(frame) lapply(ls(frame), function(name) {
    value <- tryCatch(frame[[name]], error = function(error) NULL)
    if (is.numeric(value) || is.data.frame(value)) c(NROW(value), dim(value)[-1])
  }))
  Filter(length, unlist(shapes, recursive = FALSE))
}

call <- function(head, name, parameters, ...) {
  cell <- head[1]
  passed <- list(...)
  names(passed) <- strsplit(parameters, "\n", fixed = TRUE)[[1]]
  used <<- character()
  set.seed(0)
  passed <- passed[!vapply(passed, is.null, NA)]
  # By their names, so that deparse(substitute(X)) and match.call() do not spell out the data.
  own <- files[[cell + 1]]
  made <- as.call(c(own[[name]], `names<-`(lapply(names(passed), as.name), names(passed))))
  calls <- frames <- list()
  reply <- tryCatch(
    withCallingHandlers(
      list(values = list(eval(made, passed, own))),
      error = function(error) { calls <<- sys.calls(); frames <<- sys.frames() }
    ),
    error = function(error) {
      place <- if (is.null(error$place)) place_of(calls) else error$place
      kind <- if (is.null(own[[name]])) "missing" else c(error$kind, "")[1]
      list(
        message = conditionMessage(error)[1], identifier = kind, cell = place[1], line = place[2],
        shapes = as.list(shapes_in(frames))
      )
    }
  )
  c(reply, list(used = as.list(used)))
}

# The pipes are opened for each message, as the submission may call closeAllConnections().
answered <- Sys.getenv("REFPCA_ANSWERED")
has_turn <- function() {
  input <- file("stdin")
  on.exit(close(input))
  length(readLines(input, 1)) > 0
}
# The first request loads the submission, and each later one calls it.
answer <- load
while (!nzchar(answered) || has_turn()) {
  pipe <- file(Sys.getenv("REFPCA_REQUESTS"), "rb", raw = TRUE)
  count <- readBin(pipe, "double")
  if (!length(count)) break
  request <- decode(readBin(pipe, "double", count))
  close(pipe)
  row <- encode(do.call(answer, request))
  answer <- call
  pipe <- file(Sys.getenv("REFPCA_REPLIES"), "wb", raw = TRUE)
  writeBin(as.double(c(length(row), row)), pipe)
  close(pipe)
  if (nzchar(answered)) cat("\n", answered, "\n", file = stderr())
}
