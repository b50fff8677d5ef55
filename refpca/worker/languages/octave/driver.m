% Answer the worker's requests. messages.py describes their format, and channel.py their route.
1;

function [value, at] = refpca_decode(row, at)
  tag = row(at);
  if tag == 0
    value = {};
    at += 1;
    return
  end
  count = row(at + 1);
  at += 2;
  if tag <= 3
    shape = [row(at:at + count - 1), 1, 1];
    n = prod(shape);
    value = reshape(row(at + count:at + count + n - 1), shape);
    at += count + n;
    if tag == 2
      value = complex(value, reshape(row(at:at + n - 1), shape));
      at += n;
    elseif tag == 3
      value = logical(value);
    end
  elseif tag == 4
    value = char(row(at:at + count - 1));
    at += count;
  elseif tag == 5
    value = cell(1, count);
    for i = 1:count
      [value{i}, at] = refpca_decode(row, at);
    end
  else
    value = struct();
    for i = 1:count
      [name, at] = refpca_decode(row, at);
      [value.(name), at] = refpca_decode(row, at);
    end
    if tag == 7
      value = [struct2cell(value){:}];
    end
  end
end

function row = refpca_encode(value, depth)
  if isa(value, 'double') && isreal(value) && ismatrix(value) && numel(value) > 1
    row = [1, 2, size(value), full(value)(:).'];  % the usual case, kept short for speed
  elseif isnumeric(value) || islogical(value)
    shape = size(value);
    if numel(value) == 1
      shape = [];
    end
    entries = double(full(value)(:)).';
    if iscomplex(value)
      row = [2, numel(shape), shape, real(entries), imag(entries)];
    else
      row = [1 + 2 * islogical(value), numel(shape), shape, entries];
    end
  elseif ischar(value)
    row = [4, numel(value), double(value(:)).'];
  elseif depth < 6 && iscell(value)
    row = [5, numel(value)];
    for i = 1:numel(value)
      row = [row, refpca_encode(value{i}, depth + 1)];
    end
  elseif depth < 6 && isstruct(value) && numel(value) == 1
    row = [6, numfields(value)];
    for [item, name] = value
      row = [row, 4, numel(name), double(name), refpca_encode(item, depth + 1)];
    end
  else
    row = 0;
  end
end

function refpca_write(name, text)
  file = fopen(name, 'wb');
  fwrite(file, text);
  fclose(file);
end

% Stand-ins for the statistics toolbox, so that a call to one is seen and not just missing.
function [coeff, score, latent, tsquared, explained, mu] = refpca_ready_made(name, X, varargin)
  global refpca_used
  refpca_used{end + 1} = name;
  mu = mean(X, 1);
  if strcmp(name, 'pcacov')
    [coeff, D] = svd(X);
    [score, latent] = deal(diag(D), 100 * diag(D) / trace(D));
    return
  end
  [~, D, coeff] = svd(X - mu, 'econ');
  latent = diag(D) .^ 2 / (rows(X) - 1);
  explained = 100 * latent / sum(latent);
  tsquared = sumsq((X - mu) * coeff ./ sqrt(latent'), 2);
  if any(at = find(strcmpi(varargin, 'NumComponents')))
    coeff = coeff(:, 1:varargin{at + 1});
  end
  score = (X - mu) * coeff;
end

function reply = refpca_load(setup, originals)
  global refpca_originals
  refpca_originals = originals;
  % In a new folder: Octave can miss a file that is written just after it has listed a folder.
  folder = [pwd(), '/refpca_code'];
  mkdir(folder);
  for i = 1:numel(setup.files)
    refpca_write(sprintf('%s/refpca_cell%d.m', folder, i - 1), setup.files{i});
  end
  addpath(folder);
  optimizers = getenv('REFPCA_OPTIMIZERS');
  names = regexprep(readdir(optimizers), '\.m$', '');
  if any(lookup(sort(names), regexp([originals{:}, ''], '\w+', 'match'), 'b'))
    addpath(optimizers, '-end');
  end
  for definition = setup.definitions
    eval(definition{1});
  end
  for [definition, name] = setup.fallbacks
    if ~exist(name, 'file') && ~exist(name, 'builtin')
      eval(definition);
    end
  end
  reply = 0;
end

function reply = refpca_call(head, name, parameters, varargin)
  global refpca_used
  refpca_used = {};
  index = head(1);
  count = head(2);
  watched = head(3);
  passed = varargin;
  if any(left_out = cellfun('isclass', passed, 'cell') & cellfun('isempty', passed))
    passed(left_out) = {[]};
    passed = passed(1:find(~left_out, 1, 'last'));
  end
  if watched
    profile clear
    profile on
  end
  % A result that the function never sets is an error only if it is asked for.
  for asked = count:-1:min(count, 1)
    rand('state', 0);
    randn('state', 0);
    try
      own = feval(sprintf('refpca_cell%d', index)).(name);
      values = cell(1, asked);
      [values{:}] = own(passed{:});
      reply = struct('values', {values});
      break
    catch failure
      reply = refpca_describe(failure);
      if isempty(strfind(failure.message, 'undefined'))
        break
      end
    end
  end
  if watched
    profile off
    refpca_used = [refpca_used, refpca_called_by_own(profile('info').FunctionTable)];
  end
  reply.used = refpca_used;
end

function names = refpca_called_by_own(table)
  names = {table.FunctionName};
  own = ~cellfun('isempty', strfind(names, 'refpca_cell'));
  names = names([table(own).Children]);
end

% Each file has one line of ours above the submission's first.
function reply = refpca_describe(failure)
  global refpca_originals
  reply = struct('message', failure.message, 'identifier', failure.identifier, 'cell', 0, 'line', 0);
  place = regexp(failure.message, '^parse error near line (\d+) of file .*?refpca_cell(\d+)\.m', 'tokens', 'once');
  if ~isempty(place)
    reply.line = str2double(place{1}) - 1;
    reply.cell = str2double(place{2});
    original = refpca_originals{reply.cell + 1};
    reply.line = min(reply.line, 1 + sum(deblank(original) == "\n"));
    refpca_write('refpca_original.m', original);
    try
      __parse_file__(make_absolute_filename('refpca_original.m'));
      reply.identifier = 'refpca:unread';
    end
    return
  end
  for frame = failure.stack'
    index = regexp(frame.file, 'refpca_cell(\d+)\.m$', 'tokens', 'once');
    if ~isempty(index) && frame.line > 1
      reply.cell = str2double(index{1});
      reply.line = frame.line - 1;
      return
    end
  end
end

crash_dumps_octave_core(false);
warning('off', 'all');
missing_function_hook('');  % it would run makeinfo
% The pipes are opened for each message, as the submission may call fclose('all').
answered = getenv('REFPCA_ANSWERED');
% The first request loads the submission, and each later one calls it.
answer = @refpca_load;
call = @refpca_call;
while isempty(answered) || numel(fread(stdin, 3)) == 3
  pipe = fopen(getenv('REFPCA_REQUESTS'), 'rb');
  count = fread(pipe, 1, 'double');
  if isempty(count)
    break
  end
  request = refpca_decode(fread(pipe, [1, count], 'double'), 1);
  fclose(pipe);
  row = refpca_encode(answer(request{:}), 0);
  answer = call;
  pipe = fopen(getenv('REFPCA_REPLIES'), 'wb');
  fwrite(pipe, [numel(row), row], 'double');
  fclose(pipe);
  if ~isempty(answered)
    fputs(stderr, ["\n", answered, "\n"]);
    fflush(stderr);
  end
end
