# Replaces a series by a network: the share of a black body's power below the wavelength λ.
using UAT

"λT is in μm·K."
function share(λT)
    z = 14387.77 / λT
    return 15 / π^4 * sum(exp(-n * z) / n * (z^3 + 3z^2 / n + 6z / n^2 + 6 / n^3) for n in 1:200)
end

net = approximate(share, 1e3, 5e4; tolerance=1e-5, log_inputs=true)
println(length(UAT.parameters(net)), " parameters, largest error ", UAT.report(net, :max_error))

visible = net(0.75 * 5772) - net(0.38 * 5772)
println("share of sunlight that is visible: ", round(only(visible); digits=4))
@assert abs(only(net(3000.0)) - share(3000.0)) < 1e-5
