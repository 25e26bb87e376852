using Test
using UAT

network() = Network([3, 5, 2]; activation=:tanh, seed=1)
const point = [0.1, 0.2, 0.3]
const x = reshape(sin.((1:80) .^ 2), 2, 40)
const y = x[1, :] .* x[2, :]

phase(point) = point[2] > 0.8 ? -1 : point[1] + point[2] / 2 < 0.7 ? 3 : 5
stepped(point) = prod(point) + phase(point)
stop_at_once(::Ptr{Cvoid}) = Int32(1)
error_bar_bytes(net, row, low, high) = @allocated begin
    UAT.std!(low, net, row)
    UAT.interval!(low, high, net, row; level=0.8)
    nothing
end

function allocations(net)
    value, J = zeros(2), zeros(3, 2)
    return @allocated (UAT.apply!(value, net, point); UAT.jacobian!(J, value, net, point))
end

@testset "UAT" begin
    @testset "files and copies are independent" begin
        net, path = network(), tempname()
        before = net(point)
        UAT.save(path, net)
        others = [UAT.load(path), copy(net), deepcopy([net])[1]]
        @test UAT.set_parameters!(net, zeros(30))(point) == [0, 0]
        finalize(net)
        @test all(other(point) == before for other in others)
        @test_throws "missing.safetensors" UAT.load("missing.safetensors")
        @test_throws UAT.Error net(point)
    end

    @testset "any array serves, and one row allocates nothing" begin
        net, wide = network(), reshape(collect(1.0:42), 6, 7) / 42
        @test net(view(wide, 1:3, :)) == net(wide[1:3, :])
        @test net(view(wide, 1:2:5, 2)) == net(wide[1:2:5, 2])
        @test net(1:3) == net([1.0, 2.0, 3.0])
        @test net(Float32.(point)) isa Vector{Float32}
        @test Network([3, 4, 4, 1]; activation=[:tanh, "relu"])(point) ==
              Network([3, 4, 4, 1]; activation="tanh,relu")(point)
        @test size(net(zeros(3, 0))) == (2, 0)
        allocations(net)
        @test allocations(net) == 0
    end

    @testset "bad arguments are named" begin
        net = network()
        @test_throws "x has size (7, 3)" net(zeros(7, 3))
        @test_throws "y has size (3,)" UAT.apply!(zeros(3), net, point)
        @test_throws "contiguous" UAT.apply!(view(zeros(4), 1:2:3), net, point)
        @test_throws "J has size (2, 3)" UAT.jacobian!(zeros(2, 3), zeros(2), net, point)
        @test_throws "gradient" UAT.sgd_step!(net, point, 0.1)
        @test_throws "seed" Network([1, 1]; sed=1)
        @test_throws "report" UAT.report(net, :max_error)
        @test_throws "rows" UAT.fit(x, y[2:end])
        @test_throws "100000" UAT.set_num_threads(100_000)
    end

    @testset "gradients and steps match a closed form" begin
        net, velocity = UAT.set_parameters!(Network((1, 1)), [3]), [10.0]
        @test UAT.grad(net, [2.0f0], [1]; loss=:mae) == (5, [2])
        @test UAT.grad(net, [2.0], [1.0]) == (25, [20])
        UAT.sgd_step!(net, [20.0], 0.125; momentum=0.5, velocity)
        UAT.sgd_step!(net, [20.0], 0.25)
        @test (velocity, UAT.parameters(net)) == ([25], [-5.125])
    end

    @testset "groups are held out whole" begin
        fit(groups, folds) = UAT.fit(x, y; groups, folds, hidden=[2], optimizer=:lm, iterations=2)
        runs = (1:40) .% 3
        for groups in (runs, "run " .* string.(runs), 2^60 .+ runs)
            @test UAT.report(fit(groups, 3), :folds) == 3
            @test_throws "3 groups" fit(groups, 4)
        end
        @test_throws "groups has 39 rows" fit(runs[2:end], 3)
        @test_throws "groups[1] is a gap" fit([missing; runs[2:end]], 3)
    end

    @testset "fitting" begin
        short = (optimizer=:lm, iterations=60)
        net = UAT.fit(
            x, y; weights=[0; ones(39)], jacobians=reshape(reverse(x; dims=1), 2, 1, 40),
            validation=(x[:, 1:9], y[1:9]), hidden=[6], progress=_ -> GC.gc(false), short...,
        )
        @test net([0.3, -0.7]) ≈ [-0.21] atol = 1e-2
        entries = [:rows, :held_out_rows, :hidden, :optimizer]
        @test UAT.report.(net, entries) == [39, 9, [6], "lm"]
        @test UAT.report(net, :unused_inputs) isa Vector{Float64}
        @test endswith(UAT.report(net), "}")
        @test UAT.in_domain(net, [0, 0]) && !UAT.in_domain(net, Float32[0, 9])

        next = UAT.fit(Float32.(x), Float32.(y); start=net, short...)
        @test UAT.report(next, :hidden) == [6] && UAT.report(next, :training_rmse) < 1e-2

        stopped = UAT.fit(x, y; progress=state -> state.seconds >= 0, short...)
        @test UAT.report(stopped, :stop_reason) == "cancelled"
    end

    @testset "approximating" begin
        circle(t) = sincos(t), [cos(t) -sin(t)]
        net = approximate(circle, 0, 1; tolerance=1e-3, outputs=2, jacobians=true)
        @test net([0.5]) ≈ [sin(0.5), cos(0.5)] atol = 2e-3
        @test UAT.jacobian(net, [0.5]) ≈ circle(0.5)[2] atol = 2e-2
        @test net(0.5) == net([0.5]) && UAT.jacobian(net, 0.5) == UAT.jacobian(net, [0.5])
        @test UAT.in_domain.(net, [0.5, 2]) == [true, false]

        missed = try
            approximate(sin, 0, 3; tolerance=1e-12, max_parameters=8)
        catch exception
            exception
        end
        @test missed isa UAT.ToleranceNotMet
        @test UAT.report(missed.network, :max_error) > 1e-12
        @test_throws "size (2,)" approximate(sincos, 0, 1; tolerance=1e-3)
    end

    # tests/python/piece_models.py draws the file's tree.
    @testset "a saved model of pieces" begin
        path = tempname()
        UAT.save(path, UAT.load(joinpath(@__DIR__, "../../python/files/format-2.safetensors")))
        net, inside, outside = copy(UAT.load(path)), [0.7, 0.9, 1.35], [0.7, 0.9, 1.36]
        @test repr.([net, network()]) == ["Network(3 => 2, 3 pieces)", "Network(3 => 2)"]
        @test UAT.piece_count.([net, network()]) == [3, 1]
        @test UAT.region(net, inside) == 4 && UAT.region(net, Float32.(outside)) == -7
        @test UAT.in_domain(net, inside) && !UAT.in_domain(net, outside)
        @test all(isfinite, net(inside)) && all(isnan, UAT.jacobian(net, outside))
        @test UAT.report(net, :warnings) == String[]
        @test_throws "x has size (2,)" UAT.region(net, [1, 1])
        @test_throws "pieces" UAT.parameters(net)
        @test_throws "pieces" UAT.grad(net, inside, [1, 1])
    end

    @testset "regions, invalid points and a start" begin
        goal, rows = (tolerance=1e-3, border_distance=1e-3), [0.2 0.6 0.3; 0.6 0.4 0.9]
        on_square(; more...) = approximate(stepped, [0, 0], [1, 1]; regions=phase, goal..., more...)
        net = on_square()
        @test UAT.region.(net, eachcol(rows)) == [3, 5, -1]
        @test vec(net(rows[:, 1:2])) ≈ [3.12, 5.24] atol = 2e-3
        @test isequal(on_square(start=net)(rows), net(rows))
        @test_throws "the start has 3 inputs" on_square(start=network())
        @test_throws "regions" on_square(form=:plain)
        warnings = UAT.report(on_square(progress=Returns(true)), :warnings)
        @test any(contains("ended before its check"), warnings)

        net = approximate(t -> t > 1 ? t^2 : NaN, 0, 3; tolerance=1e-3, form=:any, invalid=:skip)
        @test UAT.in_domain.(net, [0.999, 1.001]) == [false, true]
        net = approximate(sign, -1, 2; tolerance=1e-3, regions=t -> t > 0)
        @test UAT.region.(net, [-0.001, 0.001]) == [0, 1]
    end

    @testset "a category, a gap and an angle" begin
        table = stack([row % 3, row % 5 == 0 ? NaN : sin(row), 37.0row] for row in 1:90)
        target = [2 * (a == 1) + (isnan(b) ? 3 : b) + cosd(c) for (a, b, c) in eachcol(table)]
        target[7] = NaN
        options = (;
            optimizer=:lm, hidden=[3], iterations=60, missing=[false, true, false],
            missing_targets=true, periodic=[0, 0, 360],
        )
        net = UAT.fit(table, target; categories=1 => ["air", "水", :oil], options...)
        @test UAT.category_count.(net, 1:3) == [3, 0, 0]
        @test UAT.category_label.(net, 1, 0:2) == ["air", "水", "oil"]
        water = UAT.category_index(net, 1, "水")
        @test net([water, NaN, 60]) ≈ [5.5] atol = 0.05
        @test net([water, NaN, 60]) == net([water, NaN, -300])
        @test isnan(only(net([3, NaN, 60])))
        @test_throws "tar" UAT.category_index(net, 1, "tar")
        @test_throws "no input 0" UAT.category_count(net, 0)
        @test_throws "no input 4" UAT.fit(table, target; categories=Dict(4 => ["a"]), options...)
        wave = approximate(sind, 0, 360; tolerance=1e-3, periodic=[360])
        @test wave(30) == wave(750)
    end

    @testset "shapes, and a goal on the slopes" begin
        # The data fall in the middle, so only the guarantee keeps the model from falling.
        rows = stack([row / 10, sin(row^2)] for row in 1:60)
        net = UAT.fit(
            rows, [a + 2sin(a) - b for (a, b) in eachcol(rows)];
            increasing=[true, false], decreasing=[false, true], optimizer=:lm, hidden=[4],
        )
        slopes = UAT.jacobian(net, rows)
        @test all(slopes[1, :, :] .>= 0) && all(slopes[2, :, :] .<= 0) && maximum(slopes) > 1

        net = approximate(sin, 4, 6; tolerance=1e-2, convex=true)
        @test contains(UAT.report(net), "\"convex\":[0]")
        net = approximate(sin, 0, 1; tolerance=1e-2, slope_tolerance=1e-4)
        @test only(UAT.jacobian(net, 0)) ≈ 1 atol = 1e-4
        @test UAT.report(net, :max_slope_error) <= 1e-4
        @test UAT.solve(net, 0.5, 0.9; unknowns=1)[1] ≈ [π / 6] atol = 1e-2
    end

    @testset "error bars and support" begin
        at = [row / 120 + 4 * (row % 2) for row in 1:120]
        net = UAT.fit(at, at + 0.1 * sin.((1:120) .^ 2); hidden=[2], effort=0.02)
        for T in (Float64, Float32)
            rows = T[0.5 2.5 4.5]
            deviations, (low, high) = UAT.std(net, rows), UAT.interval(net, rows)
            @test deviations isa Matrix{T} && size(deviations) == size(low) == (1, 3)
            @test deviations[3] ≈ 0.07 atol = 0.03
            @test [low[3], high[3]] ≈ [4.4, 4.6] atol = 0.07
            @test UAT.std(net, T(4.5)) ≈ [deviations[3]]
            @test only(UAT.interval(net, T(4.5); level=0.5)[2]) < high[3]
            @test UAT.in_support.(net, rows) == [true false true]
        end
        error_bar_bytes(net, [4.5], [0.0], [0.0])
        @test error_bar_bytes(net, [4.5], [0.0], [0.0]) == 0
        @test_throws "level is 90" UAT.interval(net, 0.5; level=90)
        @test_throws DimensionMismatch UAT.interval!([0.0], zeros(2), net, [0.5])
        @test_throws "no error bars" UAT.std(network(), point)
        @test_throws "support" UAT.in_support(network(), point)
    end

    @testset "a host's interrupt has its status" begin
        watch(callback) = ccall(
            (:uat_set_interrupt_callback, UAT.libuat), Int32, (Ptr{Cvoid}, Ptr{Cvoid}),
            callback, C_NULL,
        )
        net = Network([3, 5, 2])
        watch(@cfunction(stop_at_once, Int32, (Ptr{Cvoid},)))
        stopped = try
            UAT.grad(net, zeros(3, 100), zeros(2, 100))  # too few for another thread
        catch exception
            exception
        finally
            watch(C_NULL)
        end
        @test stopped isa UAT.Error && stopped.status == -12
    end

    @testset "solving, and limits on the slopes" begin
        net = network()
        target = net(point)
        found, solved = UAT.solve(net, target[2], [0.1, 0.2, 0]; unknowns=3, outputs=2)
        @test solved === true && found ≈ point
        rows = Float32[0 0; 0.2 0.2; 0 0]
        @test UAT.solve!(rows, net, [target [9, 9]]; unknowns=[1, 3], tolerance=1e-6) == [true, false]
        @test isapprox(rows[:, 1], point; atol=1e-3)
        @test_throws "count from 1 to 3" UAT.solve(net, target, point; unknowns=[0, 1])
        @test_throws DimensionMismatch UAT.solve(net, target, point; unknowns=1, outputs=1)
        low, high, gap = UAT.jacobian_bounds(net, 0, [1, 1, 1]; max_boxes=100)
        @test all(low .< UAT.jacobian(net, point) .< high) && all(gap .< high .- low)
    end

    @testset "the manual's examples run" begin
        page = read(joinpath(@__DIR__, "../../../docs/julia.md"), String)
        code = join(block[1] for block in eachmatch(r"```julia\n(.*?)```"s, page))
        @test include_string(Module(), code * "only(drag)") ≈ 1 atol = 1e-2
    end

    @testset "a callback's exception reaches the caller" begin
        @test_throws DomainError approximate(sqrt, -1, 1; tolerance=1e-3)
        @test_throws DomainError approximate(sin, -1, 1; tolerance=1e-3, regions=t -> sqrt(t) > 0)
        for label in (0.5, 2^40, :liquid, nothing)
            @test_throws "regions gave" approximate(sin, 0, 1; tolerance=1, regions=Returns(label))
        end
        @test_throws InterruptException UAT.fit(x, y; progress=_ -> throw(InterruptException()))
    end
end
