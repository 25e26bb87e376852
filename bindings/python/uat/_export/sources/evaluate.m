function [y, jacobian, in_domain, region] = evaluate_model(model, x, with_jacobian)
  count = numel(model.inputs);
  if ~(isnumeric(x) || islogical(x)) || ~isreal(x) || ~ismatrix(x)
    error('uat:invalidArgument', '%s: x must be a real matrix', mfilename());
  end
  is_one_point = count > 1 && size(x, 1) == count && size(x, 2) == 1;
  if is_one_point || (count == 1 && size(x, 1) == 1)
    x = x.';
  end
  if size(x, 2) ~= count
    error('uat:invalidArgument', '%s: x is %d by %d, but needs a column for each of %d inputs', ...
          mfilename(), size(x, 1), size(x, 2), count);
  end
  [features, in_domain] = encode_inputs(model.inputs, full(double(x)));
  y = NaN(size(x, 1), model.outputs);
  jacobian = NaN(size(x, 1), model.outputs, count * with_jacobian);
  region = zeros(size(x, 1), 1);
  for k = 1:numel(model.groups)
    group = model.groups{k};
    [y(:, group.outputs), jacobian(:, group.outputs, :), labels] = ...
        evaluate_group(group, model.layers, features, size(jacobian, 3));
    region(labels ~= 0) = labels(labels ~= 0);
  end
  in_domain = in_domain & region >= 0;
  if is_one_point
    y = y.';
    jacobian = reshape(jacobian, model.outputs, size(jacobian, 3));
  end
end

% Each feature depends on one input, its origin, and has a slope along it.
function [features, in_domain] = encode_inputs(inputs, x)
  values = cell(1, numel(inputs));
  slopes = values;
  origins = values;
  in_domain = true(size(x, 1), 1);
  for k = 1:numel(inputs)
    entry = inputs{k};
    v = x(:, k);
    is_gap = entry.missing & isnan(v);
    is_inside = v >= entry.lower & v <= entry.upper;
    switch entry.kind
      case 'number'
        [value, slope] = deal(v, ones(size(v)));
      case 'angle'
        [value, slope, is_inside] = encode_angle(entry, v);
      case 'category'
        value = encode_category(entry, v, is_gap);
        slope = zeros(size(value));
        is_inside = is_inside & ~isnan(value(:, 1));
    end
    if entry.missing && ~strcmp(entry.kind, 'category')
      value(is_gap, :) = entry.fill;
      slope(is_gap, :) = 0;
      value = [value, is_gap];
      slope = [slope, zeros(size(v))];
    end
    values{k} = value;
    slopes{k} = slope;
    origins{k} = k * ones(1, size(value, 2));
    in_domain = in_domain & (is_inside | is_gap);
  end
  features = struct('values', [values{:}], 'slopes', [slopes{:}], 'origins', [origins{:}]);
end

function [value, slope, is_inside] = encode_angle(entry, v)
  phase = reduce_angle(v - entry.start, entry.period);
  if entry.harmonics == 0
    [value, slope] = deal(entry.start + phase, ones(size(v)));
  else
    frequencies = (1:entry.harmonics) * (2 * pi / entry.period);
    cosines = cos(phase * frequencies);
    sines = sin(phase * frequencies);
    pairs = reshape([1:entry.harmonics; entry.harmonics + (1:entry.harmonics)], 1, []);
    value = [cosines, sines];
    slope = [-sines .* frequencies, cosines .* frequencies];
    [value, slope] = deal(value(:, pairs), slope(:, pairs));
  end
  arc = entry.upper - entry.lower;
  is_inside = isfinite(v);
  if arc < entry.period
    % Reducing an angle rounds it, so the arc is widened a little to keep its own ends inside.
    slack = 4 * eps * (entry.period + max(-entry.lower, entry.upper));
    is_inside = reduce_angle(v - (entry.lower - slack), entry.period) <= arc + 2 * slack;
  end
end

% mod would round an angle just short of the period to 0.
function phase = reduce_angle(phase, period)
  is_outside = phase < 0 | phase >= period;
  phase(is_outside) = mod(phase(is_outside), period);
end

% The codes have a row for each label, and then one for a gap if that is allowed.
function value = encode_category(entry, v, is_gap)
  levels = size(entry.codes, 1);
  is_label = v >= 0 & v < levels - entry.missing & v == floor(v);
  value = NaN(numel(v), size(entry.codes, 2));
  value(is_label, :) = entry.codes(v(is_label) + 1, :);
  value(is_gap, :) = entry.codes(levels * ones(nnz(is_gap), 1), :);
end

function [y, jacobian, labels] = evaluate_group(group, layers, features, directions)
  logged = features;
  chosen = features.values(:, group.logarithmic_inputs);
  chosen(chosen < 0) = NaN;  % whose logarithm would be complex
  logged.values(:, group.logarithmic_inputs) = log(chosen);
  logged.slopes(:, group.logarithmic_inputs) = features.slopes(:, group.logarithmic_inputs) ./ chosen;

  y = NaN(size(chosen, 1), numel(group.outputs));
  jacobian = NaN(size(chosen, 1), numel(group.outputs), directions);
  labels = -ones(size(chosen, 1), 1);
  % Each row of pending has a node of the tree, and the points that have reached it. A node is a cut
  % (0), a border (1) or a leaf (2), then its input, border or piece, then its children or its label.
  pending = {1, find(~any(isnan(features.values), 2))};
  while ~isempty(pending)
    [at, points] = pending{end, :};
    pending(end, :) = [];
    if isempty(points)
      continue
    end
    node = group.nodes(at, :) + [0, 1, 1, 1];
    if node(1) == 2
      labels(points) = group.nodes(at, 3);
      if node(2) > 0
        [y(points, :), jacobian(points, :, :)] = ...
            evaluate_network(group.pieces{node(2)}, layers, logged, points, directions);
      end
      continue
    end
    if node(1) == 0
      tested = features.values(points, node(2));
    else
      tested = evaluate_network(group.borders{node(2)}, layers, logged, points, 0);
    end
    pending(end + 1, :) = {node(3), points(tested < group.thresholds(at))};
    pending(end + 1, :) = {node(4), points(tested >= group.thresholds(at))};
  end

  y = y .* group.scale + group.shift;
  y(:, group.logarithmic_outputs) = exp(y(:, group.logarithmic_outputs));
  gain = group.scale .* ones(size(y));
  gain(:, group.logarithmic_outputs) = ...
      gain(:, group.logarithmic_outputs) .* y(:, group.logarithmic_outputs);
  gain(isnan(y)) = NaN;
  jacobian = jacobian .* gain;
end

% The values, and their slopes along the first inputs, by the chain rule in forward mode.
function [h, jacobian] = evaluate_network(network, layers, features, points, directions)
  layers = layers(network.layers);
  gains = cell(size(layers));
  h = (features.values(points, :) - network.shift) ./ network.scale;
  for k = 1:numel(layers)
    [h, gains{k}] = activate_layer(layers{k}, h * layers{k}.weights + layers{k}.bias, directions > 0);
  end
  jacobian = zeros(size(h, 1), size(h, 2), directions);
  for direction = 1:directions
    own = features.origins == direction;
    tangent = features.slopes(points, own) ./ network.scale(own);
    tangent = (tangent * layers{1}.weights(own, :)) .* gains{1};
    for k = 2:numel(layers)
      tangent = (tangent * layers{k}.weights) .* gains{k};
    end
    jacobian(:, :, direction) = tangent;
  end
end

% These forms keep a NaN, and are accurate in the tails.
function [h, slope] = activate_layer(layer, z, with_slope)
  h = z;
  switch layer.activation
    case 'identity'
      slope_of = @() 1;
    case 'sigmoid'
      h = 1 ./ (1 + exp(-z));
      slope_of = @() h ./ (1 + exp(z));
    case 'tanh'
      h = tanh(z);
      slope_of = @() 1 ./ cosh(z) .^ 2;
    case 'relu'
      h(z < 0) = 0;
      slope_of = @() double(z > 0);
    case 'leaky_relu'
      h(z < 0) = layer.constant * z(z < 0);
      slope_of = @() (z >= 0) + layer.constant * (z < 0);
    case 'elu'
      h(z < 0) = layer.constant * expm1(z(z < 0));
      slope_of = @() (z > 0) + layer.constant * (z <= 0) .* exp(-abs(z));
    case 'softplus'
      h = max(z, 0) + log1p(exp(-abs(z)));
      slope_of = @() 1 ./ (1 + exp(-z));
    case 'silu'
      h = z ./ (1 + exp(-z));
      slope_of = @() (1 + z ./ (1 + exp(z))) ./ (1 + exp(-z));
    case 'gelu'
      below = erfc(-z / sqrt(2)) / 2;
      h = z .* below;
      slope_of = @() below + z .* exp(-z .^ 2 / 2) / sqrt(2 * pi);
    case 'sin'
      h = sin(z);
      slope_of = @() cos(z);
  end
  slope = [];
  if with_slope
    slope = slope_of();
  end
end
