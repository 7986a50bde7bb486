namespace Talus
{
    public partial struct Ray
    {
        /// <summary>The direction may have any length but zero.</summary>
        public Ray(Position origin, Vec3 direction, float distance = float.PositiveInfinity)
        {
            this = Defaults();
            Origin = origin;
            Direction = direction;
            Distance = distance;
        }
    }

    public partial struct Ignore
    {
        /// <summary>Skips one body.</summary>
        public Ignore(BodyId body)
        {
            this = Defaults();
            Body = body;
        }
    }
}
