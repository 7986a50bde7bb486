namespace Talus.Tests
{
    internal static class Scenes
    {
        public const float Step = 1f / 60;

        /// <summary>Its top is at a height of 0.</summary>
        public static Body AddFloor(this World world)
        {
            using var plane = Shape.CreatePlane(Vec3.Up);
            var def = BodyDef.Defaults();
            def.Shape = plane;
            return world.CreateBody(def, Pose.Identity);
        }

        /// <summary>Dynamic, of 1 kg and a radius of 0.5 m. It asks for hits.</summary>
        public static Body AddBall(this World world, double x, double y, ulong userData = 0)
        {
            using var sphere = Shape.CreateSphere(0.5f);
            var def = BodyDef.Defaults();
            def.Shape = sphere;
            def.Simulate = true;
            def.NotifyHit = Notify.Yes;
            def.UserData = userData;
            return world.CreateBody(def, Pose.At(x, y, 0));
        }

        /// <summary>A cube of 2 m around the origin, in eight cells.</summary>
        public static Asset Cube()
        {
            using var box = Shape.CreateBox(Vec3.One);
            var part = PartDef.Defaults();
            part.Shape = box;
            part.Cells = 8;
            return Asset.CreateVoronoi(stackalloc[] { part }, seed: 1);
        }

        public static Destructible Add(this World world, Asset asset, Pose pose)
        {
            var def = DestructibleDef.Defaults();
            def.Asset = asset;
            def.Pose = pose;
            return world.CreateDestructible(def);
        }

        /// <summary>A root 1 m up, and one bone that swings 0.5 m to its side.</summary>
        public static Rig Pendulum(BodyId owner, out RigBonePose[] rest)
        {
            var bones = new[] { RigBone.Defaults(), RigBone.Defaults() };
            bones[0].Rest.Position = new Vec3(0, 1, 0);
            bones[1].Rest.Position = new Vec3(0.5f, 1, 0);
            bones[1].Parent = 0;
            var chain = RigChain.Defaults();
            chain.Root = 0;
            Rig.ApplyChain(chain, bones);
            var def = RigDef.Defaults();
            def.Owner = owner;
            def.SimpleWorldCollision = true;
            rest = new[] { bones[0].Rest, bones[1].Rest };
            return Rig.Create(bones, default, default, def);
        }

        public static void Run(this World world, int steps)
        {
            for (var step = 0; step < steps; step++) world.Step(Step);
        }
    }

    /// <summary>Pulls toward x = 0, by 1 m/s² for each metre.</summary>
    internal sealed class Spring : IGravitySource
    {
        public Vec3 GravityAt(BodyId body, in BodyState state) => new((float)-state.Pose.Position.X, 0, 0);
    }

    internal sealed class LevelGround : IGroundProvider
    {
        public double Height { get; set; }

        public int TimesAsked { get; private set; }

        public GroundReport FindGround(BodyId body)
        {
            TimesAsked++;
            var report = GroundReport.Defaults();
            report.Answer = GroundAnswer.Hit;
            report.Point = new Position(0, Height, 0);
            return report;
        }
    }
}
