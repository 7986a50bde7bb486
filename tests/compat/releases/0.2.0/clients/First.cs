using System;

namespace Talus.Examples
{
    internal static class First
    {
        private static void Main()
        {
            using var world = World.Create();
            using var ground = Shape.CreatePlane(Vec3.Up);
            using var box = Shape.CreateBox(new Vec3(0.5f, 0.5f, 0.5f));

            var def = BodyDef.Defaults();
            def.Shape = ground;
            world.CreateBody(def, Pose.Identity);

            def.Shape = box;
            def.Simulate = true;
            def.NotifySleep = Notify.Yes;
            world.CreateBody(def, Pose.At(0, 5, 0));

            world.Events.Sleep += (in Event e) => Console.WriteLine($"at rest, {e.Point.Y:0.00} m up");
            for (var frame = 0; frame < 300; frame++)
            {
                world.Advance(1f / 144);
                world.Events.Raise();
            }
        }
    }
}
