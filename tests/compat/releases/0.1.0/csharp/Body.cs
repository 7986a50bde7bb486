namespace Talus
{
    public readonly partial struct Body
    {
        /// <summary>
        /// Has a source give this body's gravity, in place of every field. It is asked before each
        /// <c>Step</c>, <c>StepBegin</c> and <c>Advance</c>, until the body is destroyed. Null hands the
        /// body back to the fields.
        /// </summary>
        public void SetGravitySource(IGravitySource source)
        {
            World.SupplyGravity(stackalloc[] { Id }, default);
            World.GravitySources.Set(Id, source);
        }

        /// <summary>
        /// Has a provider say what this body stands on, in each <see cref="World.ReportGround"/> until
        /// the body is destroyed. Null takes that back.
        /// </summary>
        public void SetGroundProvider(IGroundProvider provider)
        {
            ReportGround(null);
            World.GroundProviders.Set(Id, provider);
        }
    }
}
