# See evaluate.c.
using UAT

net = UAT.load(ARGS[1])
x = reshape(parse.(Float64, readlines()), 3, 7)
for rows in (x, Float32.(x))
    y, J = net(rows), UAT.jacobian(net, rows)
    for row in 1:7, output in 1:2
        println(Float64(y[output, row]))
    end
    for row in 1:7, output in 1:2, input in 1:3
        println(Float64(J[input, output, row]))
    end
end
foreach(println, UAT.region.(net, eachcol(x)))
foreach(println, Int.(UAT.in_domain.(net, eachcol(x))))
println(UAT.piece_count(net))
for level in parse.(Float64, ARGS[2:end]), rows in (x, Float32.(x))
    for values in (UAT.std(net, rows), UAT.interval(net, rows; level)...)
        foreach(println, Float64.(values))
    end
    foreach(println, Int.(UAT.in_support.(net, eachcol(rows))))
end
